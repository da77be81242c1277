from dataclasses import replace
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.controller.snapshot import SoundCue
from pi_table.display.animation import roll_animation
from pi_table.game import rules
from pi_table.game.base import Tokens
from pi_table.game.catalogue import GAMES
from pi_table.game.state import POT, Effect, EffectKind, Pick, Roll
from pi_table.paths import bundled
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.ui.scenes import TUMBLE_SECONDS, Endgame, LastRoll, Seat, ShownRoll, TableScene
from tests.drivers.kiosk import KioskDriver
from tools import make_sounds


@given(st.sampled_from(GAMES), st.integers(2, 5), st.integers(0, 1000))
@settings(max_examples=12)
def test_the_animation_starts_from_the_old_ledger_and_never_shows_a_debt(game, seats, seed):
    with KioskDriver(seed=seed, size=(320, 240)) as it:
        it.do(StartGame(rules.new_setup(list("ABCDE"[:seats]), game.name, adults=True)))
        while it.match.in_play and len(it.match.rolls) < 25:
            before = it.match.state
            it.do(
                ScoreRoll(rules.with_defaults(before, Roll(it.match.virtual_faces())), virtual=True)
            )
            scene = it.page.scene
            animation = roll_animation(scene.last, False)
            final = {POT: scene.pot, **{seat: each.count for seat, each in enumerate(scene.seats)}}

            def shown(time, final=final, animation=animation):
                return [count - animation.still_to_come(at, time) for at, count in final.items()]

            assert shown(0) == [before.pot, *before.chips]
            assert shown(animation.end) == list(final.values())
            assert all(min(shown(each.start)) >= 0 for each in animation.flights)


def test_a_chip_that_has_just_been_won_lands_before_it_is_passed_on():
    with KioskDriver() as it:
        it.do(StartGame(rules.new_setup(list("ABC"), "commitment")))
        it.do(ScoreRoll(Roll(("C", "L"), (Pick("commit", 3),))))
        *payout, passed = roll_animation(it.page.scene.last, False).flights[3:]
        assert [(each.source, each.target) for each in payout] == [(POT, 0)] * 2
        assert passed.start >= max(each.end for each in payout)


def test_every_sound_is_bundled_and_made_by_the_script():
    files = {file.stem for file in bundled("assets", "sounds").iterdir()}
    assert files == set(make_sounds.sounds())


def test_whatever_a_roll_or_a_press_can_lead_to_has_a_sound_that_is_bundled():
    seats = (Seat("Ann", 0, 1), Seat("Bo", 1, 1))
    heard = set(SoundCue)
    for kind, tumble, look in product(EffectKind, (0, TUMBLE_SECONDS, 2), ("chips", "bottles")):
        effects = (Effect(kind, 0, 0, 1, count=1),)
        roll = LastRoll(ShownRoll("Ann", 0, ("L",)), "", (), effects, 0, seats, 0.0, tumble)
        scene = TableScene(seats, Tokens(look), last=roll)
        (_, first), *later = roll_animation(roll, False).sounds(scene)
        assert tumble == 2 or len(later) == (kind is not EffectKind.KEEP), kind
        robot, endgame = Seat("Lefty", 0, 1, face="lefty"), Endgame("", (), "")
        later += roll_animation(roll, False).sounds(
            replace(scene, seats=(robot,), winner=0, endgame=endgame)
        )
        heard |= {first, *(name for _, name in later)}
    assert heard == {file.stem for file in bundled("assets", "sounds").iterdir()}
