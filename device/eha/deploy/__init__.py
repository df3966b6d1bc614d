"""The technician's side of a device: bundles, images, cards, and commands over SSH."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]  # deploy.sh runs from a clone, which also has systemd/ and image/


def note(message: str) -> None:
    """Show progress or a failure, on standard error."""
    print(message, file=sys.stderr, flush=True)
