"""Games, their mishaps and their money."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll
from pi_table.ui.inputs import Typed
from tests.drivers.evening.whole import AWKWARD, GUESTS, SET_UP, Evening, Size
from vision.results import Flaw, Verdict


def a_game(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP, shut_down=lambda: None) as it:
        it.start(GUESTS, stake=100)
        yield "first-turn"
        for faces in ("L C .", "C C R", ". . L", "C L .", "C R C", "C L C", "C . .", "R C ."):
            it.throw(faces)
        it.throw("C . .")
        it.throw("L C .", then=0.25)
        yield "chip-in-flight"
        it.wait(0.9)
        yield "moment"
        it.really_throw(Verdict.SURE)
        it.wait(8)
        yield "turn"
        it.really_throw(Verdict.TOO_FEW, 1)
        yield "too-few"
        it.wait(1)
        it.tap()
        yield "ways-on"
        it.choose("Set the faces")
        yield "enter-faces"
        it.hold()
        yield "choose-face"
        it.really_throw(Verdict.COCKED, rules.dice_wanted(it.match.state))
        it.wait(1)
        yield "leaning"
        it.camera.throw([], Verdict.WITHDRAWN)
        it.wait()
        it.tap()
        yield "second-tap"
        it.tap()
        it.wait(0.2)
        yield "tumbling"
        it.wait(8)
        it.set_button(True)
        it.wait(0.55)
        yield "holding"
        it.wait(0.5)
        it.set_button(False)
        it.tap()
        yield "menu"
        it.choose("The rolls")
        it.tap()
        yield "history"
        it.choose("11.", "Correct")
        it.tap()
        yield "correct"
        it.wait(40)
        it.menu("Someone")
        yield "guests"
        it.wait(40)
        it.menu("How to")
        yield "how-to-play"
        it.wait(200)
        for _ in range(3):
            it.roll_on(1000)
            it.tap()
        it.roll_on(1000)
        it.menu("Undo")
        it.wait(200)
        it.tap()
        it.wait(3.6)
        it.menu("Tonight")
        yield "tonight"
        it.tap()
        it.choose("Shut down")
        yield "shut-down"


def a_lost_throw(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP) as it:
        it.start(GUESTS[:5], chips=4)
        it.throw("L . .")
        it.really_throw(Verdict.COCKED)
        it.camera.throw([], Verdict.WITHDRAWN)
        for faces in ("C . .", "R R .", "L C ."):
            it.throw(faces)
        yield "not-scored"
        it.menu("The rolls")
        it.light("Not scored")
        yield "passed-over"
        it.choose("Not scored", "Put it back")
        yield "put-back"
        it.choose("That is right")
        yield "deal-again"
        it.choose("Yes")
        yield "chips-to-move"
        it.tap()
        it.menu("The rolls", "3.")
        yield "one-roll"
        it.wait(40)
        it.really_throw(Verdict.UNSEEN, rules.dice_wanted(it.match.state))
        it.wait(1)
        yield "was-that-a-throw"
        it.tap()
        it.really_throw(Verdict.UNSEEN, rules.dice_wanted(it.match.state))
        it.wait(1)
        it.tap()
        it.wait(5)
        yield "cup"
        it.hold()
        it.camera.report(flaw=Flaw.DARK)
        it.wait()
        yield "too-dark"
        it.really_throw(Verdict.TOO_FEW, 1)
        yield "too-dark-to-count"
        it.menu("The rolls")
        it.light("Could not")
        yield "could-not-see"


def regulars_and_money(size: Size) -> Iterator[str]:
    with Evening(size, replace(SET_UP, stake_cents=100), camera=False) as it:
        it.tap()
        it.choose(*GUESTS[:3])
        yield "regulars"
        it.choose(*GUESTS[3:6], "Start")
        yield "buy-in"
        it.roll_on(1000)
        it.tap(2)
        it.menu("Undo the last win")
        yield "undo-the-win"
        it.choose("Yes")
        it.wait(200)
        it.menu("Redo")
        it.wait(200)
        it.wait(8)
        it.tap()
        it.roll_on(1000)
        it.tap()
        it.do(ScoreRoll(Roll(("C", "dot", "dot"))))
        it.menu("Correct", "Die 1", "Left")
        yield "corrected"
        it.menu("Someone", "Someone arrives", "Left of Bo", "Gus", "Eli")
        yield "leaver"
        it.choose("Mark")
        yield "waiting"
        it.menu("Tonight")
        it.menu("Settle up")
        it.light("Eli")
        yield "settle-up"
        it.choose("Back", "The games")
        it.tap()
        yield "the-games"
        it.hold()
        yield "strike-out"
        it.choose("No", "Back", "End the", "Yes")
        it.wait(9)
        yield "end-of-the-evening"
        it.tap()
        it.menu("Earlier evenings")
        yield "earlier-evenings"
        it.choose("All time")
        yield "all-time"
        it.tap()
        it.tap()
        it.hold()
        yield "an-earlier-evening"
        it.wait(200)
        it.menu("Players", "Add a player", "Left of Ann")
        yield "name"
        it.kiosk.post(Typed("Eli"))
        it.wait()
        it.choose("Use Eli")
        yield "same-guest"
        it.choose("Yes", "The regulars", "Cy")
        yield "hidden"
        it.wait(200)
        it.menu("Settings", "Child lock")
        it.hold()
        it.tap(2)
        yield "child-lock"


def other_games(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP) as it:
        it.start(GUESTS[:5], "commitment", stake=25)
        it.throw("C L")
        it.tap()
        yield "commitment"
        it.menu("Commit how")
        yield "bets"
        it.start(GUESTS[:4], "wild")
        it.throw("wild L .")
        yield "wild"
        it.start(GUESTS[:6], "drinks", bottles=2)
        it.roll_on(70)
        yield "drinks"
        it.start(GUESTS[:3], sips=1)
        it.throw("5 4 2", then=1.2)
        yield "pips-and-sips"


def tables_of_every_size(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP, camera=False) as it:
        for count in (2, 3, 5, 7, 10, 12, 24, 64):
            it.start(
                [*AWKWARD, *(f"Guest {number}" for number in range(len(AWKWARD) + 1, 65))][:count]
            )
            it.roll_on(count + count // 3)
            yield f"{count}-players"
        it.menu("Everyone")
        yield "everyone"
