import json
import os
import zipfile

import pytest

from eha.deploy import keys, packing, wheels
from eha.deploy.installer import system
from eha.deploy.installer.bundle import LABEL
from eha.errors import InputError


def refusal(device, content):
    """The reason given, having checked that nothing else happened."""
    before = device.release, device.data(), sorted(device.layout.parts.iterdir())
    device.systemd.stop = lambda: pytest.fail("the services were stopped")
    result = device.update(content)
    assert result["state"] == "refused"
    assert (device.release, device.data(), sorted(device.layout.parts.iterdir())) == before
    assert not device.layout.inbox.exists()
    return result["message"]


def signed_again(path, key, change):
    _, line, _, parts = path.read_bytes().split(b"\n", 3)
    change(manifest := json.loads(line))
    line = json.dumps(manifest).encode() + b"\n"
    return LABEL + line + keys.sign(line, key) + parts


def test_a_bundle_with_a_byte_changed_anywhere_is_refused(device, bundle):
    content = bundle(11).read_bytes()
    for at in [*range(0, len(content), 13), len(content) - 1]:
        refusal(device, content[:at] + bytes([content[at] ^ 0x10]) + content[at + 1 :])


def test_a_bundle_that_is_cut_short_or_added_to_says_so(device, bundle):
    content = bundle(11).read_bytes()
    for length in range(len(LABEL), len(content), 61):
        assert "cut short" in refusal(device, content[:length])
    assert "added to its end" in refusal(device, content + b"\n")


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", b"\0" * 1_000_000], ids=["empty", "zip", "zeros"])
def test_another_kind_of_file_is_not_a_bundle(device, content):
    assert "not a bundle" in refusal(device, content)


def test_a_later_format_asks_for_a_newer_installer(device, bundle):
    assert "newer installer" in refusal(device, bundle(11).read_bytes().replace(b"bundle 1", b"bundle 12", 1))


def test_replacing_the_signing_key_lets_in_the_new_one_and_shuts_out_the_old(device, bundle, tmp_path):
    keys.make(new := tmp_path / "new-key", passphrase=False)
    assert "key that this device trusts" in device.update(bundle(11, key=new))["message"]
    system.write(device.layout.signers, keys.allowed_signers([new]))
    assert device.update(bundle(11, key=new))["state"] == "installed"
    assert "key that this device trusts" in refusal(device, bundle(12))
    with pytest.raises(InputError, match="exists"):
        keys.make(new, passphrase=False)


def test_a_signature_that_the_key_made_for_another_purpose_does_not_count(device, bundle, monkeypatch):
    monkeypatch.setattr(keys, "NAMESPACE", "git")
    assert "key that this device trusts" in refusal(device, bundle(11))


def test_an_older_bundle_and_the_same_one_are_refused(device, bundle):
    assert "is older than" in refusal(device, bundle(9))
    assert "already has" in refusal(device, bundle(10))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda manifest: manifest.update(release="../../../etc"), "list of contents"),
        (lambda manifest: manifest["parts"][0].update(name="../x"), "list of contents"),
        (lambda manifest: manifest["parts"][0].update(sha256="/"), "list of contents"),
        (lambda manifest: manifest["parts"][0].update(size="1"), "list of contents"),
        (lambda manifest: manifest.pop("parts"), "list of contents"),
        (lambda manifest: manifest["parts"][0].update(unpacked_size=1), "cannot be unpacked"),
        (lambda manifest: manifest["parts"][0].update(unpacked_size=10**15), "more room"),
        (lambda manifest: manifest.update(python="3.99"), "for Python 3.99"),
    ],
)
def test_a_hostile_manifest_is_refused_even_when_it_is_signed(device, bundle, key, change, reason):
    assert reason in refusal(device, signed_again(bundle(11), key, change))


def test_no_member_of_a_part_lands_outside_it(device, bundle, tmp_path):
    device.update(bundle(11, **{"../../../escaped": "", str(tmp_path / "escaped"): ""}))
    part = (device.layout.current / "application").resolve()
    assert [path.is_relative_to(part) for path in tmp_path.rglob("escaped")] == [True, True]


@pytest.mark.parametrize("plant", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path.with_name("real"))])
def test_only_a_plain_file_is_taken_from_the_inbox(device, bundle, plant):
    bundle(11).replace(device.layout.inbox.with_name("real"))
    plant(device.layout.inbox)
    device.changes.update()
    assert device.result["state"] == "refused"
    assert [path.name for path in device.layout.inbox.parent.iterdir()] == ["real"]


def test_the_same_files_pack_to_the_same_bytes_wherever_and_whenever(tmp_path):
    for time_s, name in enumerate(("here", "there")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "module.py").write_text("def f():\n    return {'a', 'b'}\n")
        os.utime(tmp_path / name / "module.py", (time_s, time_s))
        packing.pack(tmp_path / name, tmp_path / f"{name}.zip")
    assert (tmp_path / "here.zip").read_bytes() == (tmp_path / "there.zip").read_bytes()


def test_wheels_are_chosen_for_the_device_and_not_for_this_machine(tmp_path):
    needs = {
        "top-1": ["arm; platform_machine == 'aarch64'", "mac; sys_platform == 'darwin'", "numpy", "Two_Words[more]"],
        "two_words-2": ["bonus; extra == 'more'", "unasked; extra == 'dev'"],
        **{name: [] for name in ("arm-1", "bonus-1", "two_words-1")},
    }
    for name, lines in needs.items():
        with zipfile.ZipFile(tmp_path / f"{name}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.dist-info/METADATA", "".join(f"Requires-Dist: {line}\n" for line in lines))
    lock = tmp_path / "lock"
    pins = "top==1\narm==1\ntwo-words==2 ; python_version >= '3.13'\ntwo-words==1 ; python_version < '3.13'\n"
    lock.write_text(pins + "bonus==1\n")
    found = wheels.collect(["top"], lock, tmp_path, pytest.fail)
    assert [path.name.partition("-py3")[0] for path in found] == ["arm-1", "bonus-1", "top-1", "two_words-2"]
    lock.write_text(pins)
    with pytest.raises(InputError, match="no version for bonus"):
        wheels.collect(["top"], lock, tmp_path, pytest.fail)
