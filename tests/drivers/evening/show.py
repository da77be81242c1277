"""The drama: an endgame, the win, the podium, and the other ways to see the table."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.events import Undone
from pi_table.game.state import Roll
from pi_table.i18n.amounts import solo
from pi_table.table.commands import ScoreRoll
from tests.drivers.evening.whole import GUESTS, SET_UP, WITH_ODDS, Evening, Size


def up_to_the_last_roll(it: Evening) -> Roll:
    """Plays a game, and gives the roll that ends it."""
    it.roll_on(1000)
    *_, before, last = it.match.rolls
    it.do(Undone(2))
    it.do(ScoreRoll(before.roll, virtual=True))
    it.wait(12)
    return last.roll


def an_ending(size: Size) -> Iterator[str]:
    with Evening(size, WITH_ODDS, camera=False) as it:
        for _ in range(3):
            it.start(GUESTS[:7], stake=100)
            it.roll_on(1000)
        it.start(GUESTS[:7], chips=10, stake=100)
        last = up_to_the_last_roll(it)
        yield "endgame"
        it.do(ScoreRoll(last, virtual=True))
        it.wait(1)
        yield "slow-reveal"
        it.wait(3, step=0.02)
        yield "victory"
        it.wait(8, step=0.05)
        it.wait(4)
        yield "story"
        it.wait(21)
        yield "winner"
        it.menu("Tonight", "The podium")
        it.wait(4.2)
        yield "podium"


def the_computers_and_drinks(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP, camera=False) as it:
        it.start(solo())
        it.do(ScoreRoll(Roll(("L", "dot", "dot"))))
        it.do(ScoreRoll(Roll(("C", "dot", "dot"))))
        it.wait(1.2)
        yield "a-remark"
        for faces in "CCC", "CC":
            it.do(ScoreRoll(Roll(tuple(faces))))
        it.wait(3)
        yield "lost-to-lefty"
        it.start(GUESTS[:5], "drinks")
        it.do(ScoreRoll(Roll(("L", "L", "R"))))
        it.wait(3)
        yield "drink-up"
        it.menu("More", "How to")
        it.wait(0.7)
        yield "how-to-drink"
        it.start(GUESTS[:3], "wild")
        it.menu("More", "How to")
        it.wait(2.5)
        yield "how-to-wild"
        it.tap()
        yield "the-rules-in-words"


def flat_on_the_table(size: Size) -> Iterator[str]:
    with Evening(size, replace(SET_UP, flat=True), camera=False) as it:
        for count, rolls in (4, 1), (8, 4), (24, 30):
            it.start([*GUESTS, *(f"Guest {number}" for number in range(9, 25))][:count])
            it.roll_on(rolls)
            yield f"flat-{count}"
