"""`eha demo`."""

import os
from contextlib import nullcontext
from pathlib import Path

from eha.cli.options import Annotate, AudioOut, Json
from eha.cli.terminal import note, progress_bar

_WAV = "eha-demo.wav"


def demo(json: Json = False, audio_out: AudioOut = None, annotate: Annotate = None) -> None:
    """Send a drawn head through the whole pipeline.

    Its advice is spoken, or written to a WAV file where there is no sound card.
    """
    from eha import runner
    from eha.outputs import Outputs
    from eha.pipeline import Moment
    from eha.profile import DEFAULT_PROFILE, load_profile
    from eha.puppet import demo_scene
    from eha.speech import has_sound_card
    from eha.store.paths import cache_dir, shipped

    profile = load_profile(shipped("profiles") / f"{DEFAULT_PROFILE}.toml")
    scene = demo_scene(profile.cooldown_s)
    Outputs(json, audio_out, annotate).check()
    note("The face is synthetic: a drawn head, whose pixels go through the real pipeline. It proves no accuracy.")
    aloud = audio_out is None and has_sound_card()
    if not aloud and audio_out is None:
        audio_out = (Path.cwd() if os.access(".", os.W_OK) else cache_dir()) / _WAV
        note(f"There is no sound card, so the speech goes to {audio_out}.")
    outputs = Outputs(json, audio_out, annotate, live=aloud, aloud=aloud)
    captions = list(scene.captions)

    with nullcontext(lambda _: None) if aloud else progress_bar("Drawing and reading") as show:

        def watch(moment: Moment) -> None:
            show(moment.face.time_s / scene.duration_s)
            if captions and moment.face.time_s >= captions[0][0]:
                note(f"The drawn head {captions.pop(0)[2]}.")

        runner.run(runner.in_real_time(scene.frames()) if aloud else scene.frames(), profile, outputs, note, watch)
