"""A live run: it alone owns the camera, the buttons and the earpiece, and it answers the pages."""
