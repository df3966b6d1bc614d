from hypothesis import given
from hypothesis import strategies as st

from eha.board.gestures import Gestures


def gestures(*holds, muted=False):
    """What comes of holds, each a button with when it goes down and comes up. Time moves in tenths of a second."""
    reader, found = Gestures(), []
    for tenth in range(round(max(up_s for *_, up_s in holds) * 10) + 1):
        now_s, new = tenth / 10, []
        for button, down_s, up_s in holds:
            if round(down_s * 10) == tenth:
                new += reader.press(button, now_s, muted)
            if round(up_s * 10) == tenth:
                new += reader.release(button, now_s)
        for gesture in new + reader.step(now_s):
            muted = {"mute": True, "unmute": False}.get(gesture, muted)
            found.append((now_s, gesture))
    return found


def test_muting_happens_as_the_button_goes_down_and_unmuting_as_it_comes_up():
    assert gestures(("mute", 0, 0.5), ("mute", 3, 3.5)) == [(0, "mute"), (3.5, "unmute")]


def test_a_tap_repeats_a_hold_switches_the_camera_once_and_a_change_of_mind_does_nothing():
    assert gestures(("again", 0, 0.2), ("again", 2, 12), ("again", 14, 15.5)) == [(0.2, "again"), (4, "camera")]


def test_holding_both_shuts_down_once_and_leaves_the_mute_as_it_was():
    both = ("again", 0, 9), ("mute", 0.5, 9)
    assert gestures(*both) == [(0.5, "mute"), (4.5, "unmute"), (4.5, "shut_down")]
    assert gestures(*both, muted=True) == [(4.5, "shut_down")]


def test_letting_go_of_both_early_neither_shuts_down_nor_switches_the_camera():
    assert gestures(("mute", 0, 3), ("again", 0.2, 8), muted=True) == []


def test_leaning_on_the_mute_button_does_not_unmute():
    assert gestures(("mute", 0, 20), muted=True) == []


def test_the_carers_button_must_be_held():
    assert gestures(("pages", 0, 0.3), ("pages", 2, 9)) == [(3, "pages")]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 19)), min_size=1, max_size=30), st.booleans())
def test_drumming_on_both_buttons_ends_muted_and_repeats_at_most_once(beats, both):
    holds, tenth = [], 0
    for gap, length in beats:
        holds += [("again", tenth / 10, (tenth + length) / 10), ("mute", tenth / 10, (tenth + length) / 10)][: 1 + both]
        tenth += length + gap
    assert [gesture for _, gesture in gestures(*holds)] in ([["mute"]] if both else [[], ["again"]])
