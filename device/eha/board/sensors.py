"""What the kernel says of the board's heat, power and memory."""

from pathlib import Path

ROOT = Path("/")
LOW_CHARGE = 15  # per cent
HEAVY_WORK_MB = 400  # a retraining needs over half of this


def temperature_c() -> float | None:
    """The processor's temperature."""
    millidegrees = _number(ROOT / "sys/class/thermal/thermal_zone0/temp")
    return None if millidegrees is None else millidegrees / 1000


def power_is_low() -> bool | None:
    """Whether the supply sags or a battery's gauge is nearly empty; None where nothing measures either."""
    signs = [
        _number(monitor / "in0_lcrit_alarm") == 1
        for monitor in ROOT.glob("sys/class/hwmon/*")
        if _text(monitor / "name") == "rpi_volt"
    ]
    for supply in ROOT.glob("sys/class/power_supply/*"):
        ours = _text(supply / "type") == "Battery" and _text(supply / "scope") != "Device"  # not a mouse's
        if ours and (charge := _number(supply / "capacity")) is not None:
            signs.append(charge <= LOW_CHARGE and _text(supply / "status") != "Charging")
    return any(signs) if signs else None


def free_memory_mb() -> int | None:
    """How much more could be used without swapping."""
    lines = _text(ROOT / "proc/meminfo").splitlines()
    return next((int(line.split()[1]) // 1024 for line in lines if line.startswith("MemAvailable:")), None)


def memory_is_short() -> bool:
    """Whether heavy work would not fit beside the camera."""
    free_mb = free_memory_mb()
    return free_mb is not None and free_mb < HEAVY_WORK_MB


def model() -> str:
    """The board's name, such as "Raspberry Pi 5 Model B Rev 1.0", if it has one."""
    return _text(ROOT / "sys/firmware/devicetree/base/model").rstrip("\0")


def sound_cards() -> dict[str, bool]:
    """The name of each ALSA card that can play, with whether it is on USB."""
    return {
        _text(card / "id"): "/usb" in str((card / "device").resolve().relative_to(ROOT))
        for card in sorted(ROOT.glob("sys/class/sound/card*"))
        if any(ROOT.glob(f"sys/class/sound/pcmC{card.name.removeprefix('card')}D*p"))
    }


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def _number(path: Path) -> int | None:
    try:
        return int(_text(path))
    except ValueError:
        return None
