"""The installer, which runs as root on the device.

It is copied outside the releases, so that no release can break it, and needs only the standard library, `eha.errors`
and the system's own programs.
"""
