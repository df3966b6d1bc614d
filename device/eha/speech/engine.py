"""The child process that runs eSpeak NG: a JSON job on standard input, and a WAV file for each phrase.

eSpeak can hang or abort, so it is kept out of the camera's process. The script imports nothing of ours, to stay small.
"""

import json
import sys

NO_ENGINE = 3
NO_VOICE = 4


def main() -> int:
    """Render the job. The parent checks the files, and sets the time limit."""
    import pyttsx3  # here, because the parent imports this module for its exit statuses

    job = json.load(sys.stdin)
    try:
        engine = pyttsx3.init("espeak")
        from pyttsx3.drivers._espeak import Synchronize  # loads only where eSpeak is installed
    except (RuntimeError, OSError):
        return NO_ENGINE
    failures: list[object] = []

    def on_error(exception: object, **_: object) -> None:
        failures.append(exception)

    engine.connect("error", on_error)
    engine.setProperty("voice", job["voice"])
    engine.setProperty("rate", job["words_per_minute"])
    for path, text in job["phrases"].items():
        engine.save_to_file(text, path)
        # This ends when the file is written. runAndWait may return sooner, and on a busy machine cancels the phrase.
        engine.proxy.startLoop(True)
        if failures:
            break
    Synchronize()  # eSpeak's thread must not call into a Python that is closing down
    return NO_VOICE if failures else 0


if __name__ == "__main__":
    sys.exit(main())
