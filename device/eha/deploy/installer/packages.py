"""The system packages that a device needs: the only part of an installation that takes a network."""

ANY_BOARD = (
    "alsa-utils",
    "avahi-daemon",  # NAME.local, on the maintenance network
    "bluez",
    "bluez-alsa-utils",
    "dnsmasq-base",  # NetworkManager gives out the hotspot's addresses with it
    "espeak-ng",
    "iw",
    "libasound2-plugin-bluez",
    "network-manager",
    "openssh-server",
    "python3",
    "python3-numpy",  # picamera2's extensions are built for this one, so the bundle carries none
    "sudo",
    "systemd-zram-generator",  # compressed memory for retraining on a small board, with nothing swapped to the card
    "tzdata",
    "util-linux-extra",  # hwclock
    "wireless-regdb",
    "wpasupplicant",
)
RASPBERRY_PI = ("python3-lgpio", "python3-picamera2")  # from Raspberry Pi's own archive
