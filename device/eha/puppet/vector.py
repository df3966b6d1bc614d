"""Shapes as SVG, for a browser."""

from collections.abc import Iterable
from itertools import count

from eha.puppet.figure import PORTRAIT_CENTRE, PORTRAIT_PX, Shape, shapes
from eha.puppet.looks import Look
from eha.puppet.skull import FACE_WIDTH_MM
from eha.records import Face


def svg(drawing: Iterable[Shape], size: tuple[int, int] = (640, 480), name: str = "head") -> str:
    """One picture, with no background. Pictures that share a page each need a `name` of their own."""
    numbers = count()

    def element(shape: Shape) -> str:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
        polygon = f'<polygon points="{points}" fill="#{bytes(shape.colour).hex()}" opacity="{shape.opacity:.2f}"/>'
        if not (shape.inside or shape.shading):
            return polygon
        key = f"{name}{next(numbers)}"
        return (
            f'<clipPath id="{key}">{polygon}</clipPath><filter id="{key}b" color-interpolation-filters="sRGB">'
            f'<feGaussianBlur stdDeviation="{shape.blur:.2f}"/></filter><g clip-path="url(#{key})">{polygon}'
            f'<g filter="url(#{key}b)">{group(shape.shading)}</g>{group(shape.inside)}</g>'
        )

    def group(members: Iterable[Shape]) -> str:
        return "".join(map(element, members))

    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size[0]} {size[1]}">{group(drawing)}</svg>'


def portrait(face: Face, look: Look | None = None) -> str:
    """A square picture of the head, a pixel to the millimetre."""
    return svg(shapes(face, look, PORTRAIT_CENTRE, FACE_WIDTH_MM), (PORTRAIT_PX, PORTRAIT_PX))
