# rpi-image-gen's configuration. `deploy.sh image` fills in the board.
device:
  layer: ${board}
  hostname: eha
  # With no password, and no key until the device has its settings.
  user1: technician
  user1sudo: nopasswd

image:
  layer: image-rpios
  boot_part_size: 256M
  # Nothing grows it later. It fits a card of 16 GB.
  root_part_size: 12G

ssh:
  pubkey_only: y

layer:
  app: eha
