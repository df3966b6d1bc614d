"""An emulated board: one Cortex-A53 with 512 MB and a USB sound card, reached by SSH on loopback."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from eha.deploy import CHECKOUT

PATIENCE_S = 900 * float(os.environ.get("EHA_PATIENCE") or 1)  # for any one thing to happen


def until(happened, what, every_s=5.0):
    """The first true value of `happened()`."""
    deadline_s = time.monotonic() + PATIENCE_S
    while not (value := happened()):
        assert time.monotonic() < deadline_s, f"gave up waiting for {what}"
        time.sleep(every_s)
    return value


class Guest:
    """Its card is an overlay on `base`, in `folder`, beside its console's log and the sound that it has played."""

    def __init__(self, system: Path, folder: Path, base: Path):
        self.system, self.folder, self.disk = system, folder, folder / "disk.qcow2"
        self.console, self.sound = folder / "console.log", folder / "earpiece.wav"
        self.user = "technician"
        self._qemu = None
        folder.mkdir(parents=True, exist_ok=True)
        kind = base.suffix.removeprefix(".")
        subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", "-F", kind, "-b", base, self.disk], check=True)

    def boot(self):
        start = len(self.logged())
        self.switch_on()
        self.until_logged("Server listening", start)
        until(self._answers, "SSH")

    def until_logged(self, words, since):
        """Unlike a command, this takes none of the guest's time."""
        until(lambda: words in self.logged(since) or self.is_off(), words, every_s=0.05)
        assert words in self.logged(since), self.logged(since)[-3000:]

    def switch_on(self):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        (self.folder / "ssh_config").write_text(
            f"Host board\nHostName 127.0.0.1\nPort {port}\nIdentityFile {self.system}/login\nIdentitiesOnly yes\n"
            "BatchMode yes\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\n"
            "ConnectTimeout 120\n"
            f"KexAlgorithms curve25519-sha256\nControlMaster auto\nControlPersist 600\nControlPath {self.folder}/%r\n"
        )
        command = f"""qemu-system-aarch64 -M virt -cpu cortex-a53 -m 512 -smp 1 -nodefaults -display none -no-reboot
            -kernel {self.system}/kernel -initrd {self.system}/initrd -qmp stdio
            -chardev file,id=log,append=on,path={self.console} -serial chardev:log
            -drive file={self.disk},if=virtio,cache=unsafe -device virtio-rng-pci
            -netdev user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22 -device virtio-net-pci,netdev=net,romfile=
            -audiodev wav,id=ear,path={self.sound}
            -device qemu-xhci -device usb-audio,audiodev=ear,id=earpiece"""
        kernel = "console=ttyAMA0 quiet systemd.journald.forward_to_console=1 mitigations=off cryptomgr.notests"
        kernel += (
            " init_on_alloc=0 hardened_usercopy=off randomize_kstack_offset=off audit=0 norandmaps"  # each costs time
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._qemu = subprocess.Popen([*command.split(), "-append", kernel], **pipes)
        self.control("qmp_capabilities")

    def control(self, command, **arguments):
        """Ask qemu to do something to the hardware."""
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qemu.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, self._qemu.stdout) if reply.keys() & {"return", "error"})
        assert "error" not in reply, reply

    def cut_power(self):
        """Whatever the guest has not yet written to its card is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.communicate()
            self._qemu = None

    def is_off(self):
        return not self._qemu or self._qemu.poll() is not None

    def logged(self, since=0):
        """The journal, as the console has shown it, from an earlier length of it."""
        with self.console.open("a+", encoding="latin-1", newline="") as console:
            console.seek(since)
            return console.read()

    def request(self, method, path, body=None, headers=None):
        """Ask the pages, through SSH. Gives the response and its body."""
        ours, theirs = socket.socketpair()
        with ours, subprocess.Popen([*self._login(), "-W", "localhost:80", "board"], stdin=theirs, stdout=theirs):
            theirs.close()
            with closing(http.client.HTTPConnection("localhost")) as connection:
                connection.sock = ours
                connection.request(method, path, body, {"Origin": "http://localhost", **(headers or {})})
                response = connection.getresponse()
                return response, response.read().decode()

    def ask(self, command):
        """What a command prints. It is run without sudo, which takes this board a second."""
        return self._ssh(command, b"").stdout.decode()

    def sh(self, script, given=b"", check=True):
        return self.output(script, given, check).decode(errors="replace").strip()

    def output(self, script, given=b"", check=True):
        """Run a script as root, and give what it printed."""
        done = self._ssh("sudo sh -ec '" + script.replace("'", "'\\''") + "'", given)
        assert not (check and done.returncode), f"{script}: {done.stderr.decode()}"
        return done.stdout

    def put(self, path, content):
        self.sh(
            f"mkdir -p {Path(path).parent}; cat > {path}", content if isinstance(content, bytes) else content.encode()
        )

    def deploy(self, *words):
        """Run deploy.sh, as a technician does."""
        environment = os.environ | {"EHA_PYTHON": sys.executable, "EHA_SSH_CONFIG": str(self.folder / "ssh_config")}
        command = [CHECKOUT / "deploy.sh", *map(str, words)]
        done = subprocess.run(
            command, env=environment, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        print(f"$ deploy.sh {' '.join(command[1:])}\n{done.stdout}{done.stderr}")
        return done

    def _answers(self):
        return not self._ssh("true", b"").returncode

    def _login(self):
        return ["ssh", "-F", self.folder / "ssh_config", "-l", self.user]

    def _ssh(self, command, given):
        return subprocess.run([*self._login(), "board", command], input=given, capture_output=True, timeout=PATIENCE_S)
