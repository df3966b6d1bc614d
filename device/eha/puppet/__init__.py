"""A drawn head that acts out a Face: for the demo, tests, replays and the trainer's samples.

`shapes` turns a Face into flat coloured polygons, which `svg` or `eha.puppet.paint` can show. Only the latter
imports OpenCV. A `Scene` scripts what the head does.
"""

from eha.puppet.figure import Shape, shapes
from eha.puppet.looks import SKINS, Look
from eha.puppet.scene import Scene, demo_scene
from eha.puppet.vector import svg

__all__ = ["SKINS", "Look", "Scene", "Shape", "demo_scene", "shapes", "svg"]
