from archive import made, store
from eha import index
from eha.profile import selected_profile
from eha.store import system
from eha.store.files import write_json
from eha.store.switches import read_switches


def test_during_an_update_the_pages_change_only_what_undoing_it_would_keep(client, tmp_path, monkeypatch):
    for name, path in {"REQUESTS": tmp_path, "INBOX": tmp_path, "UPDATE_RESULT": tmp_path / "result.json"}.items():
        monkeypatch.setenv(f"EHA_{name}", str(path))
    event = store(made(0))
    write_json(tmp_path / "result.json", system.Update(1, "working", "Checking its health."))
    carer = client("carer")
    for path in (f"/moment/{event.id}/delete", "/place", "/set-up/data/erase"):
        assert "update is under way" in carer.post(path, data={"place": "school"}).json["error"]
    assert (index.count(), selected_profile()) == (1, "home")

    carer.post("/mute", data={"muted": "yes"})
    carer.post("/set-up/device/camera", data={"camera": "off"})
    carer.post("/set-up/earpiece/cap", data={"cap": "20"})
    assert (read_switches().muted, read_switches().camera_off, read_switches().volume_cap) == (True, True, 0.2)

    write_json(tmp_path / "result.json", system.Update(1, "installed", "Done."))
    carer.post(f"/moment/{event.id}/delete")
    assert index.count() == 0
