"""The child process that runs eSpeak NG: a JSON job on standard input, and a WAV file for each phrase.

eSpeak can hang or abort, so it is kept out of the camera's process. The script imports nothing of ours, to stay small.
"""

import json
import sys
import threading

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
    finished, failed = threading.Event(), threading.Event()

    def on_finished(**_: object) -> None:
        finished.set()

    def on_error(**_: object) -> None:
        failed.set()
        finished.set()

    engine.connect("finished-utterance", on_finished)
    engine.connect("error", on_error)
    engine.setProperty("voice", job["voice"])
    engine.setProperty("rate", job["words_per_minute"])
    for path, text in job["phrases"].items():
        # One at a time, waiting for each: runAndWait can return before its file is written.
        engine.save_to_file(text, path)
        engine.runAndWait()
        finished.wait()
        Synchronize()  # or else pyttsx3 may find eSpeak still busy, and cancel the next phrase
        if failed.is_set():
            return NO_VOICE
        finished.clear()
    return 0


if __name__ == "__main__":
    sys.exit(main())
