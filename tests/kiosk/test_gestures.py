from hypothesis import given
from hypothesis import strategies as st

from pi_table.controller.gestures import GestureDetector
from pi_table.ui.inputs import Hold, Tap


def gestures_of(*edges, until=100.0):
    """The edges' times alternate between down and up."""
    button, made = GestureDetector(hold_seconds=0.8), []
    for index, at in enumerate(edges):
        made += button.edge(index % 2 == 0, at)
    return made + button.poll(until)


def kinds(gestures):
    return [type(gesture) for gesture in gestures]


def test_a_short_press_is_a_tap_and_a_long_one_only_a_hold():
    assert kinds(gestures_of(1.0, 1.1, 2.0, 3.5)) == [Tap, Hold]


def test_a_hold_comes_while_the_button_is_still_down():
    button = GestureDetector(hold_seconds=0.8)
    button.edge(True, 0.0)
    assert button.poll(0.4) == []
    assert button.progress(0.4) == 0.5
    assert button.poll(0.9) == [Hold(began=0.0)]
    assert button.progress(0.9) is None


@given(
    closing=st.lists(st.floats(0.0005, 0.008), max_size=4),
    opening=st.lists(st.floats(0.0005, 0.008), max_size=4),
    long=st.booleans(),
)
def test_a_bouncing_press_is_one_gesture(closing, opening, long):
    edges = [0.0]
    for gap in *closing, *closing, 1.0 if long else 0.1, *opening, *opening:
        edges.append(edges[-1] + gap)
    assert kinds(gestures_of(*edges)) == [Hold if long else Tap]


def test_mashing_is_hasty_for_as_long_as_it_goes_on():
    taps = gestures_of(*(press * 0.2 + part for press in range(20) for part in (0, 0.08)), 9, 9.1)
    assert [tap.is_mashed for tap in taps] == [False, *[True] * 19, False]


def test_a_stuck_button_holds_once_and_is_noticed():
    button = GestureDetector(hold_seconds=0.8)
    button.edge(True, 0.0)
    assert len([each for second in range(600) for each in button.poll(second)]) == 1
    assert not button.is_stuck(5)
    assert button.is_stuck(600)
    assert button.edge(False, 601) + button.poll(602) == []
    assert not button.is_stuck(602)


def test_a_release_without_a_press_is_nothing():
    button = GestureDetector(hold_seconds=0.8)
    assert button.edge(False, 1.0) + button.poll(5.0) == []
