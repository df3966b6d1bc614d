"""The expression trainer's pages."""

from eha.web.trainer import attempts, guessing, practice
from eha.web.trainer.shared import pages

__all__ = ["attempts", "guessing", "pages", "practice"]
