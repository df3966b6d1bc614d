#!/bin/sh
# Installs what `make demo` (run), `make test` (dev) or `make test-device` (device) lacks: system packages, then .venv
# at the locked versions.
set -eu
cd "$(dirname "$0")/.."
purpose=${1:?say run, dev or device}

fail() {
    echo "setup: $1" >&2
    exit 1
}

supported() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null
}

missing=""
need() { # a program, and the Debian package that has it
    command -v "$1" >/dev/null || missing="$missing $2"
}
need espeak-ng espeak-ng
need aplay alsa-utils
need ssh-keygen openssh-client
if [ "$purpose" = device ]; then
    need qemu-system-aarch64 qemu-system-arm
    need qemu-img qemu-utils
    need mmdebstrap "mmdebstrap debian-archive-keyring"
    need cpio cpio
    need depmod kmod
    need mke2fs e2fsprogs
    purpose=dev
fi
if [ "$purpose" = dev ]; then
    need ffmpeg ffmpeg
    need sox sox
    need dbus-daemon dbus
    need chromium chromium
    need shellcheck shellcheck
    need systemd-analyze systemd
fi

python=""
if ! .venv/bin/python -c 'import pip' 2>/dev/null; then
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        if supported "$candidate"; then
            python=$candidate
            break
        fi
    done
    [ -n "$python" ] || fail "this needs Python 3.11 to 3.13; install one, or name it: make demo PYTHON=/path/to/python"
    "$python" -c 'import ensurepip' 2>/dev/null ||
        missing="$missing $("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
fi

if [ -n "$missing" ]; then
    command -v apt-get >/dev/null || fail "install these with your package manager, and try again:$missing"
    sudo=""
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "as root, run: apt-get install$missing"
        sudo=sudo
    fi
    echo "Installing system packages with ${sudo:+sudo }apt-get:$missing"
    $sudo apt-get update -qq || echo "Some package lists could not be updated; trying those that are here."
    # shellcheck disable=SC2086 # one word a package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

if [ -n "$python" ]; then
    echo "Making a Python environment in .venv with $python"
    "$python" -m venv --clear .venv
fi

wanted=$({ pwd -P; cat pyproject.toml requirements.lock; } | cksum)
if [ "$(cat ".venv/installed-$purpose" 2>/dev/null)" != "$wanted" ]; then
    project=.
    [ "$purpose" = run ] || project=".[dev]"
    echo "Installing the Python packages into .venv, at the versions in requirements.lock"
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -c requirements.lock -e "$project"
    echo "$wanted" | tee .venv/installed-run >".venv/installed-$purpose"
fi
