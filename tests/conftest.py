import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """Each test has a data folder of its own. The cache is shared, so that the face models are fetched once."""
    monkeypatch.setenv("EHA_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"
