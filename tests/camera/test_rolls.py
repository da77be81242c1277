"""The number of dice that the game expects chooses between whole groups, and never among dice."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.camera.recorded import RecordedCamera
from pi_table.camera.rolls import RollMatcher
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll
from tests.kiosk.guests import seated
from tests.vision.scenes import Table
from vision.frames import Frame
from vision.results import Die, Doubt, Group, GroupKind, TrayState


class Tray:
    """Makes the states that the throw detector would. A die's x is 100 times its id."""

    def __init__(self):
        self.dice, self.groups, self._count = {}, [], 0

    def land(self, take=(), hidden=(), doubt=None, lean=0.0, may_be_old=False, **faces):
        """Each further keyword is a kind of group, with a letter for each die."""
        self.dice = {id: die for id, die in self.dice.items() if id not in take}
        groups = []
        for kind, letters in faces.items():
            ids = tuple(range(self._count, self._count + len(letters)))
            for id, face in zip(ids, letters, strict=True):
                face = "dot" if face == "." else face
                self.dice[id] = Die(face, 100 * id, 0, 40, 0, 1, 1, doubt, lean=lean)
            self._count += len(ids)
            groups += [Group(GroupKind(kind), ids, 90.0, may_be_old)] * bool(ids)
        self.groups += groups
        return TrayState(0, dict(self.dice), tuple(groups), frozenset(hidden))


def reports(count, *landings, cup=False):
    matcher, tray = RollMatcher(), Tray()
    matcher.expect(count)
    matcher.cup = cup
    throws = [matcher.update(tray.land(**each)) for each in landings]
    return [f"{each.verdict}: {''.join(each.faces)}".strip() for each in throws if each]


@pytest.mark.parametrize(
    ("count", "landings", "said"),
    [
        (2, [{"thrown": "LC", "moved": "R"}], ["sure: CL"]),
        (3, [{"thrown": "LC", "moved": "R"}], ["too few: CL"]),
        (2, [{"thrown": "LCR"}, {"take": [0]}], ["too many: CLR"]),
        (2, [{"thrown": "LCR"}, {"take": [0, 1, 2]}], ["too many: CLR", "withdrawn:"]),
        (2, [{"thrown": "R"}, {"thrown": "LC"}], ["too few: R", "sure: CL"]),
        (3, [{"thrown": "RR"}, {"thrown": "LC"}], ["too few: RR", "too many: CLRR"]),
        (3, [{"placed": "LC"}, {"thrown": "R"}], ["not seen to tumble: CL", "too few: R"]),
        (1, [{"placed": "LCR"}], ["not seen to tumble: CLR"]),
        (1, [{"thrown": "LC", "placed": "R"}, {}], ["too many: CL"]),
        (2, [{"placed": "L"}, {"placed": "R"}], ["not seen to tumble: LR"]),
        (3, [{"thrown": "R", "placed": "LC"}], ["not seen to tumble: CLR"]),
        (2, [{"uncertain": "LC"}], ["not seen to tumble: CL"]),
        (3, [{"thrown": "LC"}, {"uncertain": "R"}], ["too few: CL", "not seen to tumble: CLR"]),
        (3, [{"uncertain": "R"}], ["too few: R"]),
        (3, [{"placed": "LC", "moved": "R"}], ["not seen to tumble: CLR"]),
        (
            1,
            [{"placed": "LC"}, {"placed": "R"}],
            ["not seen to tumble: CL", "not seen to tumble: R"],
        ),
        (
            1,
            [{"uncertain": "L"}, {"placed": "R"}],
            ["not seen to tumble: L", "not seen to tumble: R"],
        ),
        (1, [{"moved": "R"}], []),
        (0, [{"thrown": "R"}], []),
        (None, [{"thrown": "R"}, {"thrown": "LC"}], ["sure: R", "sure: CL"]),
        (2, [{"thrown": "R"}, {"thrown": "L", "hidden": [0]}, {}], ["too few: R", "sure: LR"]),
        (
            2,
            [{"thrown": "R"}, {"thrown": "L", "doubt": Doubt.COCKED}, {"thrown": "C", "take": [1]}],
            ["too few: R", "cocked: LR", "sure: CR"],
        ),
    ],
    ids=str,
)
def test_what_becomes_of_groups(count, landings, said):
    assert reports(count, *landings) == said


def test_with_a_cup_uncovered_dice_are_scored():
    assert reports(2, {"placed": "LC"}, cup=True) == ["sure: CL"]


def test_even_with_a_cup_a_die_that_may_have_lain_there_is_only_offered():
    landing = {"placed": "LC", "may_be_old": True}
    assert reports(2, landing, cup=True) == ["not seen to tumble: CL"]


@pytest.mark.parametrize(("lean", "verdict"), [(0.1, "sure"), (0.3, "not seen to tumble")])
def test_a_die_that_lay_askew_and_is_thrown_again_alone_is_only_offered(lean, verdict):
    matcher, tray = RollMatcher(), Tray()
    matcher.expect(3)
    assert matcher.update(tray.land(thrown="LCR", lean=lean)).direction == 90
    matcher.expect(1)
    assert matcher.update(tray.land(thrown="L", take=[0])).verdict == verdict


def test_dice_that_were_dealt_with_by_button_are_left_lying():
    matcher, tray = RollMatcher(), Tray()
    matcher.expect(2)
    matcher.update(tray.land(thrown="L"))
    matcher.dismiss()
    assert matcher.update(tray.land(thrown="R")).faces == ("R",)


PICTURE = Table(size=(64, 48)).photograph()
FEW = st.text("LCR..", max_size=2)
LANDINGS = st.fixed_dictionaries(
    {"thrown": st.text("LCR..", max_size=4)},
    optional={"uncertain": FEW, "placed": FEW, "moved": FEW, "take": st.sets(st.integers(0, 30))},
)


@settings(max_examples=40)
@given(st.integers(1, 3), st.lists(LANDINGS, min_size=4, max_size=12))
def test_whatever_the_game_expects_a_roll_is_made_of_whole_thrown_groups(chips, landings):
    tray, lying, news = Tray(), [], []

    def see(_, frame):
        if frame.at < 1:
            return None
        state = tray.land(**landings[round(frame.at) - 1])
        lying.append(set(state.dice))
        return TrayState(frame.at, state.dice, state.groups)

    frames = [Frame(PICTURE, second) for second in range(len(landings) + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vision.throws.throw_detector.ThrowDetector.see", see)
        patch.setattr("pi_table.camera.pipeline.Reader", lambda _: None)
        camera = RecordedCamera(frames, Settings(), previews=False)
        with seated(options={"chips": chips}, camera=camera) as it:
            it.kiosk.subscribers.append(lambda shown: news.extend(shown.notifications))
            it.wait(len(frames), step=0.5)
            throws = [each.seen.throw for each in news if isinstance(each, ScoreRoll)]
            assert len(throws) == len(it.match.rolls)
    scored = [{round(die.x / 100) for die in throw.dice} for throw in throws]
    assert sum(map(len, scored)) == len(set().union(*scored)), "no die is scored twice"
    for throw, ids in zip(throws, scored, strict=True):
        groups = [group for group in tray.groups if ids.intersection(group.ids)]
        assert {group.kind for group in groups} == {GroupKind.THROWN}
        assert ids == {id for group in groups for id in group.ids} & lying[round(throw.at) - 1]
