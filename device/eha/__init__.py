"""The Emotional Hearing Aid."""
