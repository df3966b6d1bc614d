import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_carries_the_models_profiles_and_notices_and_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    data = [path for folder in ("models", "profiles") for path in (ROOT / folder).rglob("*") if path.is_file()]
    assert {f"eha/{path.relative_to(ROOT)}" for path in data} | {"eha/py.typed", "eha/profiles/home.toml"} <= names
    assert {"LICENSE", "NOTICE"} <= {Path(name).name for name in names}
    assert not [name for name in names if name.endswith(".tflite")]

    script = "import eha, eha.puppet; print(eha.__file__, *eha.run(eha.puppet.Scene().still(2).nod(3).faces()))"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert output.startswith(str(tmp_path / "site"))
    assert "Advice(" in output
