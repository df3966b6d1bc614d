"""The wearable's own parts: buttons, light, heat and power, Bluetooth, and systemd."""
