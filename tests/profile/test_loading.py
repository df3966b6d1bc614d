import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.errors import InputError
from eha.profile import list_profiles, load_profile, select_profile, selected_profile
from eha.profile.schema import DisplayRule, Settings, StateRule, Voice
from eha.store.files import NewerFormatError
from eha.store.paths import shipped
from profile_files import write_profile

MANUAL = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text(encoding="utf-8")


def refusal(name_or_file):
    with pytest.raises(InputError) as caught:
        load_profile(name_or_file)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_three_profiles_are_shipped_and_home_is_the_default():
    assert list(list_profiles()) == ["home", "playground", "school"]
    assert load_profile().name == "home"


def test_home_has_a_prior_for_exactly_the_states_that_have_a_shipped_model():
    models = {path.stem for path in (shipped("models") / "states").glob("*.json")}
    assert set(load_profile("home").state_priors) == models


def test_a_profile_takes_what_it_does_not_set_from_its_base():
    mine = load_profile(write_profile('based_on = "playground"\ncooldown_s = 45\n[states.unsure]\nprior = 0.2'))
    playground = load_profile("playground")
    assert mine.cooldown_s == 45
    assert mine.state_priors == {**playground.state_priors, "unsure": 0.2}
    assert mine.phrases() == playground.phrases()


def test_a_rewritten_phrase_is_heard_even_where_its_base_has_a_variant():
    profile = load_profile(
        write_profile('approachable = false\nstates.unsure.strong = "Puzzled?"\ndisplays.nod.seen = "A nod."')
    )
    assert profile.text(("state", "unsure"), "tilt", "strong") == "Head tilt. Puzzled?"
    assert profile.text(("state", "agreeing"), "nod", "strong").startswith("A nod.")


def test_an_inactive_state_has_no_prior_and_no_phrases():
    profile = load_profile(write_profile("states.thinking.active = false"))
    assert "thinking" not in {*profile.state_priors, *(phrase.label for phrase in profile.phrases())}


def test_a_new_state_is_a_model_file_and_a_few_lines(data_dir):
    path = write_profile('[states.bored]\ncues = ["look_away"]\nmild = "They may be bored."')
    assert "states.bored" in refusal(path)
    (data_dir / "models" / "states").mkdir(parents=True)
    (data_dir / "models" / "states" / "bored.json").write_text("{}")
    assert load_profile(path).text(("state", "bored"), "look_away", "strong") == "Looking away. They may be bored."
    assert "states.bored.cues is missing" in refusal(write_profile("[states.bored]"))


@pytest.mark.parametrize("name", ["home", "playground", "school"])
def test_a_copy_saved_by_notepad_is_the_same_profile(name, tmp_path):
    original = load_profile(name)
    copy = tmp_path / "Copy.TOML"
    copy.write_bytes(b"\xef\xbb\xbf" + original.path.read_bytes().replace(b"\n", b"\r\n"))
    loaded = load_profile(copy)
    assert all(getattr(loaded, key) == getattr(original, key) for key in Settings.__struct_fields__)


def test_names_and_choices_may_be_in_any_letter_case():
    write_profile('based_on = "School"\noutput = "Tone"', name="Library")
    profile = load_profile("LIBRARY")
    assert (profile.output, profile.describe_only) == ("tone", True)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('cooldown_s = "ten"', 'cooldown_s is "ten"; use a number of seconds'),
        ("cooldown_s = -1", "cooldown_s is -1; use a number of seconds"),
        ("cooldown_s = nan", "cooldown_s is NaN; use a number"),
        ("cooldown_s = true", "cooldown_s is true; use a number"),
        ("cooldown_s = 00:10:00", 'cooldown_s is "00:10:00"; use a number'),
        ("cooldown = 5", '"cooldown" is not a setting; did you mean cooldown_s?'),
        ("Cooldown_S = 5", "did you mean cooldown_s?"),
        ("[voice]\ncooldown_s = 5", "move cooldown_s above the file's first [table]"),
        ('output = "speach"', 'output is "speach"; did you mean "speech"?'),
        ("output = 3", 'use one of "speech", "tone", "none"'),
        ('approachable = "no"', "use true or false"),
        ("voice.volume = 11", "voice.volume is 11; use a number from 0.05 to 1"),
        ('voice = "en"', "make it a table"),
        ("[states.agreing]\nactive = false", '"states.agreing" is not one of the states that have a model; did you'),
        ("[displays.smiles]", "did you mean smile?"),
        ("states.unsure.confidence = 85", "states.unsure.confidence is 85; use a probability"),
        ("states.unsure.persistance_s = 1", "did you mean persistence_s?"),
        ('states.unsure.cues = ["tlit"]', 'states.unsure.cues has "tlit", which is not a display; did you mean tilt?'),
        ("states.unsure.cues = []", "use a list of displays"),
        ('states.unsure.strong = "two\\nlines"', "use one line"),
        ('displays.nod.seen = "..."', "displays.nod.seen is"),
        ('based_on = "shcool"', "did you mean school?"),
        ('based_on = "school"\nstates.unsure.active = true', "school describes displays only"),
        ("output = “tone”", "line 2, column 10); write each key once"),
        ("cooldown_s = 1,5", "line 2"),
        ("#\n" * 60_000, "over 100 kB"),
        ("a." * 20_000 + "a = 1", "a line of over 1000 characters"),
        ("a = " + "[\n" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_with_the_file_the_key_and_the_fix(lines, message):
    path = write_profile(lines)
    assert refusal(path).startswith(f"{path}: ")
    assert message in refusal(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "version is missing"), ("version = 1".encode("utf-16"), "choosing UTF-8"), (b'version = "1"', "use 1")],
)
def test_a_file_that_is_not_a_profile_is_refused(content, message, tmp_path):
    (tmp_path / "odd.toml").write_bytes(content)
    assert message in refusal(tmp_path / "odd.toml")


def test_a_later_format_asks_for_an_update_before_any_key_is_questioned(tmp_path):
    (tmp_path / "new.toml").write_text("version = 2\nsomething_new = 1")
    with pytest.raises(NewerFormatError):
        load_profile(tmp_path / "new.toml")


def test_an_unknown_name_a_missing_file_and_a_folder_are_each_named(tmp_path):
    assert 'no profile called "playgrund"; did you mean playground?' in refusal("playgrund")
    assert "No such file" in refusal(tmp_path / "gone.toml")
    assert "Is a directory" in refusal(tmp_path)
    assert "no profile called" in refusal("x" * 5000)


KEYS = [
    *Settings.__struct_fields__,
    *(f"voice.{key}" for key in Voice.__struct_fields__),
    *(f"states.unsure.{key}" for key in StateRule.__struct_fields__),
    *(f"displays.smile.{key}" for key in DisplayRule.__struct_fields__),
]
VALUES = ["0", "1", "0.5", "inf", "9" * 400, "true", '""', '"x"', "[]", "[1]", '["nod"]', "{}", "{a=1}", "2020-01-01"]


def test_any_value_for_any_key_either_loads_or_is_refused_in_one_line():
    @given(st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES), min_size=1, max_size=2))
    def check(settings):
        try:
            profile = load_profile(write_profile("\n".join(f"{key} = {value}" for key, value in settings.items())))
        except InputError as error:
            assert re.fullmatch(r".*mine\.toml: .+[;:] .+", str(error))
        else:
            assert all(phrase.text for phrase in profile.phrases())

    check()


def test_a_users_profile_takes_the_place_of_the_shipped_one_but_not_as_the_base_of_others():
    path = write_profile("stale_after_s = 9", name="home")
    assert list_profiles()["home"] == path
    assert load_profile().stale_after_s == 9
    assert load_profile("school").stale_after_s != 9


def test_the_selection_is_stored_by_name_or_by_absolute_path(tmp_path, monkeypatch):
    select_profile("School")
    assert (selected_profile(), load_profile().name) == ("school", "school")
    monkeypatch.chdir(tmp_path)
    Path("club.toml").write_text("version = 1")
    select_profile("club.toml")
    monkeypatch.chdir("/")
    assert load_profile().path == tmp_path / "club.toml"


def test_a_broken_profile_cannot_be_selected():
    select_profile("school")
    with pytest.raises(InputError):
        select_profile(write_profile("oops = 1"))
    assert selected_profile() == "school"


def test_a_lost_selection_is_an_error_and_never_a_quiet_return_to_home(data_dir):
    select_profile(write_profile('based_on = "school"').stem).path.unlink()
    assert "select another on the Place page (or run `eha profile NAME`)" in refusal(None)
    (data_dir / "selected-profile.json").write_text("{")
    assert "select a profile again" in refusal(None)
    assert select_profile("school") == load_profile()


def test_the_manual_has_every_key_and_its_first_example_loads(tmp_path):
    assert [key for key in KEYS if f"`{key.rpartition('.')[2]}`" not in MANUAL] == []
    (tmp_path / "example.toml").write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert load_profile(tmp_path / "example.toml").based_on == "playground"
