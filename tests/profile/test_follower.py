from eha.profile import ProfileFollower, select_profile
from profile_files import write_profile


def follow(name_or_file=None):
    reports = []
    follower = ProfileFollower(name_or_file, reports.append)
    assert follower.poll(0) is None
    return follower, reports


def test_a_new_selection_is_followed_within_a_second_and_announced_once():
    follower, _ = follow()
    select_profile("school")
    changes = [profile.name for frame in range(1, 30) if (profile := follower.poll(frame / 30))]
    assert changes == ["school"]
    assert follower.profile.name == "school"


def test_a_named_profile_beats_the_stored_selection_until_a_new_one_is_made():
    select_profile("school")
    follower, _ = follow("playground")
    assert follower.profile.name == "playground"
    select_profile("school")
    assert follower.poll(1).name == "school"


def test_an_edit_is_followed():
    follower, _ = follow(write_profile("cooldown_s = 5"))
    write_profile("cooldown_s = 50")
    assert follower.poll(1).cooldown_s == 50


def test_a_users_new_version_of_the_running_profile_is_followed():
    follower, _ = follow()
    write_profile('output = "tone"', name="home")
    assert follower.poll(1).output == "tone"


def test_a_broken_edit_is_reported_once_and_the_last_good_profile_stays_until_it_is_mended():
    follower, reports = follow(write_profile("cooldown_s = 5"))
    write_profile('cooldown_s = "ten"')
    assert [follower.poll(second) for second in range(1, 5)] == [None] * 4
    assert follower.profile.cooldown_s == 5
    assert len(reports) == 1
    assert 'cooldown_s is "ten"' in reports[0]
    write_profile("cooldown_s = 10")
    assert follower.poll(5).cooldown_s == 10


def test_a_deleted_profile_and_a_damaged_selection_are_each_reported_once(data_dir):
    path = write_profile()
    follower, reports = follow("mine")
    path.unlink()
    assert (follower.poll(1), follower.poll(2), len(reports)) == (None, None, 1)
    (data_dir / "selected-profile.json").write_text("{")
    assert (follower.poll(3), follower.poll(4), len(reports)) == (None, None, 2)
    assert follower.profile.name == "mine"
