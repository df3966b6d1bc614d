"""One contestant of peer.py, in a process of its own. MediaPipe's two run in the peer's environment.

peer_worker.py NAME [MODEL]      for each "FRAMES.npz" on standard input, prints CPU seconds and frames with a face
peer_worker.py mesh --read CLIP  what a user of Face Mesh would write: prints a line for each frame's landmarks
"""

import sys
import time
from contextlib import contextmanager


@contextmanager
def ours():
    """The whole pipeline, with emotions and the index on."""
    from eha.index import Recorder
    from eha.pipeline import Pipeline
    from eha.profile import load_profile

    profile = load_profile("home")
    pipeline = Pipeline(profile)
    with Recorder(sys.exit) as recorder:

        def step(item):
            moment = pipeline.step(item)
            recorder.step(moment, profile)
            return moment

        yield step


@contextmanager
def eha():
    from eha.records import Frame

    with ours() as step:
        yield lambda time_s, bgr: step(Frame(time_s, bgr)).face.found


@contextmanager
def mesh():
    import mediapipe

    with mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True) as peer:
        yield lambda _, rgb: bool(peer.process(rgb).multi_face_landmarks)


@contextmanager
def tasks(model):
    import mediapipe

    vision = mediapipe.tasks.vision
    options = vision.FaceLandmarkerOptions(
        mediapipe.tasks.BaseOptions(model), vision.RunningMode.VIDEO, output_face_blendshapes=True
    )
    with vision.FaceLandmarker.create_from_options(options) as peer:
        yield lambda time_s, rgb: bool(
            peer.detect_for_video(mediapipe.Image(mediapipe.ImageFormat.SRGB, rgb), round(time_s * 1000)).face_landmarks
        )


def compete(name, *model):
    """Clips follow one another 3 s apart, as partners would. The peers get their RGB for nothing."""
    import numpy as np

    with {"eha": eha, "mesh": mesh, "tasks": tasks}[name](*model) as step:
        start_s = 0.0
        for line in sys.stdin:
            with np.load(line.strip()) as clip:
                times, images = (clip["times"] + start_s).tolist(), clip["images"]
            if name != "eha":
                images = np.ascontiguousarray(images[..., ::-1])
            before_s = time.process_time()
            found = sum(map(step, times, images))
            print(time.process_time() - before_s, found, flush=True)
            start_s = times[-1] + 3


def read(clip):
    with mesh() as step:
        import cv2

        video = cv2.VideoCapture(clip)
        while (image := video.read()[1]) is not None:
            print(step(0, cv2.cvtColor(image, cv2.COLOR_BGR2RGB)), flush=True)


if __name__ == "__main__":
    if "--read" in sys.argv:
        read(sys.argv[-1])
    else:
        compete(*sys.argv[1:])
