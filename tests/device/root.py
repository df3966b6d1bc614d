"""An arm64 Trixie system for qemu, standing in for a freshly flashed Raspberry Pi OS Lite.

Its packages are only unpacked, because their scripts would take the emulator an hour. What those scripts would have
done, and the tests need, is done here.
"""

import lzma
import shutil
import subprocess
import tempfile
from pathlib import Path

from eha.deploy.installer.packages import ANY_BOARD

BASE = "systemd systemd-sysv udev dbus kmod passwd mawk procps iproute2 busybox-static linux-image-arm64"
BASE += " bluez-test-tools"  # its btvirt stands in for two Bluetooth radios
DISK = "3G"
USER = "pi"

_INIT = """#!/bin/busybox sh
/bin/busybox mount -t devtmpfs dev /dev
for module in /modules/*; do /bin/busybox insmod "$module"; done
until [ -e /dev/vda ]; do /bin/busybox sleep 0.1; done
/bin/busybox mount -t ext4 /dev/vda /root
exec /bin/busybox switch_root /root /sbin/init
"""
_FILES = {
    "etc/fstab": "/dev/vda / ext4 rw,relatime,errors=remount-ro,commit=30 0 0\n",  # as rpi-image-gen mounts it
    "etc/default/locale": "LANG=C.UTF-8\n",
    "etc/environment": "",
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 raspberrypi\n",
    "etc/machine-id": "0123456789abcdef0123456789abcdef\n",
    "etc/nsswitch.conf": "passwd: files\ngroup: files\nshadow: files\nhosts: files\n",
    "etc/pam.d/common-account": "account required pam_unix.so\n",
    "etc/pam.d/common-auth": "auth required pam_unix.so\n",
    "etc/pam.d/common-password": "password required pam_unix.so\n",
    "etc/pam.d/common-session": "session required pam_unix.so\n",
    "etc/pam.d/common-session-noninteractive": "session required pam_unix.so\n",
    "etc/resolv.conf": "",
    "etc/sudoers.d/pi": f"{USER} ALL=(ALL) NOPASSWD: ALL\n",
    "etc/systemd/system.conf.d/slow.conf": "[Manager]\nDefaultTimeoutStartSec=20min\nDefaultDeviceTimeoutSec=20min\n",
    "etc/ssh/sshd_config.d/slow.conf": "LoginGraceTime 0\nPerSourcePenalties no\n",
    "usr/lib/sysusers.d/pi.conf": f"g netdev -\ng bluetooth -\nu {USER} 1000 - /home/{USER} /bin/bash\n",
}
# Each would cost seconds at every boot.
_IDLE = """getty.target systemd-firstboot systemd-hwdb-update systemd-binfmt systemd-logind NetworkManager-wait-online
    NetworkManager-dispatcher modprobe@drm modprobe@efi_pstore modprobe@fuse modprobe@configfs dev-hugepages.mount
    dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount sys-kernel-config.mount
    sys-fs-fuse-connections.mount systemd-udev-load-credentials systemd-journal-catalog-update"""
_LINKS = {
    "usr/bin/awk": "mawk",
    "usr/lib/aarch64-linux-gnu/libblas.so.3": "blas/libblas.so.3",
    "usr/lib/aarch64-linux-gnu/liblapack.so.3": "lapack/liblapack.so.3",
    "usr/lib/firmware/regulatory.db": "regulatory.db-debian",
    "usr/lib/firmware/regulatory.db.p7s": "regulatory.db.p7s-debian",
    "var/run": "/run",
}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, **options).stdout


def build(folder: Path, login_key: str, python: str | None) -> None:
    """Put `disk.raw`, `kernel` and `initrd` in `folder`."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        root, debs = Path(scratch, "root"), Path(scratch, "debs")
        debs.mkdir()
        _extract(root, debs)
        _configure(root, debs, login_key)
        if python:
            libraries = (root / "usr/lib/python3.13", root / "usr/lib/python3")
            run(python, "-m", "compileall", "-q", "-s", root, "-p", "/", "-x", "/tests/", *libraries)
        _boot_files(root, Path(scratch, "initrd"), folder)
        run("mke2fs", "-q", "-t", "ext4", "-d", root, Path(scratch, "disk.raw"), DISK)
        Path(scratch, "disk.raw").replace(folder / "disk.raw")


def _extract(root, debs):
    # This machine's own Debian mirror. Where it has none, mmdebstrap chooses.
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", text=True).split()[:1]
    include = ("--include=?essential", f"--include={','.join([*BASE.split(), *ANY_BOARD])}")
    keep = f'--extract-hook=cp "$1"/var/cache/apt/archives/*.deb "{debs}"'
    run("mmdebstrap", "--variant=extract", "--arch=arm64", *include, keep, "trixie", root, *mirrors)


def _configure(root, debs, login_key):
    controls = (run("dpkg-deb", "--field", deb, text=True) for deb in sorted(debs.iterdir()))
    files = {
        **_FILES,
        "var/lib/dpkg/status": "".join(f"{control}Status: install ok installed\n\n" for control in controls),
        "etc/passwd": (root / "usr/share/base-passwd/passwd.master").read_text(),
        "etc/group": (root / "usr/share/base-passwd/group.master").read_text(),
        "etc/ssh/sshd_config": (root / "usr/share/openssh/sshd_config").read_text(),
        f"home/{USER}/.ssh/authorized_keys": login_key,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "var/run").rmdir()
    for name, target in _LINKS.items():
        (root / name).symlink_to(target)
    (root / "boot/firmware").mkdir()
    # This machine's systemd may be too old for the `u!` lines that lock an account.
    users = "".join(path.read_text() for path in sorted(root.glob("usr/lib/sysusers.d/*.conf"))).replace("u! ", "u ")
    run("systemd-sysusers", f"--root={root}", "-", input=users, text=True, stderr=subprocess.DEVNULL)
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", root / "etc/ssh/ssh_host_ed25519_key")
    shutil.rmtree(root / "etc/init.d")  # or systemctl would try to run the guest's programs
    run("systemctl", f"--root={root}", "-q", "enable", "ssh", "NetworkManager", "wpa_supplicant", "bluetooth")
    run("systemctl", f"--root={root}", "-q", "mask", *_IDLE.split())
    for generator in root.glob("usr/lib/systemd/system-generators/systemd-*"):
        if generator.name != "systemd-fstab-generator":
            generator.unlink()


def _boot_files(root, initrd, folder):
    (modules,) = (root / "usr/lib/modules").iterdir()
    run("depmod", "-b", root, modules.name)
    for name in ("bin", "dev", "modules", "root"):
        (initrd / name).mkdir(parents=True)
    wanted = ("virtio_pci", "virtio_blk", "crc32c_generic", "ext4")
    plan = run("modprobe", "-d", root, "-S", modules.name, "--show-depends", "-a", *wanted, text=True)
    paths = dict.fromkeys(Path(line.split()[1]) for line in plan.splitlines() if line.startswith("insmod"))
    for number, path in enumerate(paths):
        (initrd / f"modules/{number:02}.ko").write_bytes(lzma.decompress(path.read_bytes()))
    shutil.copy(root / "usr/bin/busybox", initrd / "bin")
    (initrd / "init").write_text(_INIT)
    (initrd / "init").chmod(0o755)
    names = "\n".join(str(path.relative_to(initrd)) for path in sorted(initrd.rglob("*")))
    (folder / "initrd").write_bytes(run("cpio", "--quiet", "-o", "-H", "newc", input=names.encode(), cwd=initrd))
    shutil.copy(root / f"boot/vmlinuz-{modules.name}", folder / "kernel")
