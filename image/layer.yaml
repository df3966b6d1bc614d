# METABEGIN
# X-Env-Layer-Name: eha
# X-Env-Layer-Category: app
# X-Env-Layer-Desc: The Emotional Hearing Aid on Trixie, with NetworkManager for its hotspot.
# X-Env-Layer-Version: 1.0.0
# X-Env-Layer-Requires: debian-trixie-arm64-multi,rpi-debian-trixie,rpi-boot-firmware,rpi-misc-utils,
#  rpi-misc-skel,rpi-essential-base,systemd-timesyncd,openssh-server,network-manager,bluez
#
# X-Env-VarPrefix: eha
#
# X-Env-Var-kit:
# X-Env-Var-kit-Desc: The folder with the installer, the system's files and the bundle.
# X-Env-Var-kit-Required: y
# X-Env-Var-kit-Valid: string
# X-Env-Var-kit-Set: n
# METAEND
---
mmdebstrap:
  packages: [dosfstools, ${packages}]
  customize-hooks:
    - cp -r "$IGconf_eha_kit" "$1${kit}"
    - chroot "$1" ${setup}
    - rm -r "$1${kit}"
