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
        if it.page.turn_query:
            it.hold()
        it.wait(1)
        yield "too-few"
        it.tap()
        yield "ways-on"
        it.choose("Change a die")
        yield "enter-faces"
        it.hold()
        yield "choose-face"
        it.really_throw(Verdict.COCKED, rules.dice_wanted(it.match.state))
        it.wait(1)
        yield "leaning"
        it.camera.throw([], Verdict.WITHDRAWN)
        it.wait()
        it.tap()
        yield "fix-the-score"
        it.choose("Roll another")
        yield "roll-another-way"
        it.choose("Roll on screen")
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
        it.choose("Fix the score", "The rolls")
        it.tap()
        yield "history"
        it.choose("11.", "Change a die")
        it.tap()
        yield "correct"
        it.wait(40)
        it.menu("Players")
        yield "guests"
        it.wait(40)
        it.menu("More", "How to")
        yield "how-to-play"
        it.wait(200)
        for _ in range(3):
            it.roll_on(1000)
            it.tap()
        it.roll_on(1000)
        it.menu("Fix the score", "Undo")
        it.roll_on(1)
        it.do()
        it.menu("Tonight")
        yield "tonight-menu"
        it.choose("Standings")
        yield "tonight"
        it.tap()
        it.choose("Back", "More", "Shut down")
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
        it.menu("Fix the score", "The rolls")
        it.light("Not counted")
        yield "passed-over"
        it.choose("Not counted", "Count it")
        yield "put-back"
        it.choose("That is right")
        yield "preview"
        it.choose("Yes")
        yield "corrected-chips"
        it.menu("Fix the score", "The rolls", "3.")
        yield "one-roll"
        it.wait(40)
        it.really_throw(Verdict.UNSEEN, rules.dice_wanted(it.match.state))
        it.wait(1)
        yield "was-that-a-throw"
        it.tap()
        it.really_throw(Verdict.UNSEEN, rules.dice_wanted(it.match.state) - 1)
        it.wait(1)
        yield "was-that-a-throw-of-too-few"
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
        it.menu("Fix the score", "The rolls")
        it.light("Could not")
        yield "could-not-see"


def a_table_that_does_not_obey(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP) as it:
        it.start(GUESTS[:6], chips=3)
        for seat in *range(6), *range(6), 0, 2, 3:
            it.camera.throw(["dot"] * 3, direction=60 * seat)
            it.wait()
        it.wait(1)
        yield "missed-turn"
        it.tap()
        for faces in "C . .", "C L .", ". . .", ". . .", ". . .", ". . .":
            it.throw(faces)
        it.really_throw(Verdict.TOO_FEW, 1)
        it.wait(1)
        yield "neighbours-throw"
        it.camera.throw([], Verdict.WITHDRAWN)
        it.throw(". . .")
        yield "thrown-again"
        it.menu("Fix the score", "Whose turn")
        yield "whose-turn"
        it.choose("Back", "Seats and", "Bo")
        yield "swap"
        it.choose("Dee")
        it.menu("Fix the score", "Chip counts", "Ann")
        yield "how-many"
        it.choose("9")
        yield "chip-counts"
        it.choose("That is right")
        yield "change-the-total"
        it.do()
        it.menu("Fix the score", "Who won")
        yield "who-won"
        it.choose("Cy", "Yes")
        it.wait(4)
        it.camera.throw(["L", "dot", "dot"])
        it.wait()
        it.wait(4)
        yield "rematch-by-throw"


def regulars_and_money(size: Size) -> Iterator[str]:
    with Evening(size, replace(SET_UP, stake_cents=100), camera=False) as it:
        it.tap()
        it.choose(*GUESTS[:3])
        yield "regulars"
        it.choose(*GUESTS[3:6], "Start")
        yield "cash-or-later"
        it.choose("Settle later")
        yield "who-starts"
        it.hold()
        yield "buy-in"
        it.roll_on(1000)
        it.tap(2)
        it.menu("Fix the score", "Undo the last win")
        yield "undo-the-win"
        it.choose("Yes")
        it.wait(200)
        it.menu("Fix the score", "Redo")
        it.wait(200)
        it.wait(8)
        it.tap()
        it.roll_on(1000)
        it.tap()
        it.do(ScoreRoll(Roll(("C", "dot", "dot"))))
        it.menu("Fix the score", "Change a die", "Die 1", "Left")
        yield "corrected"
        it.menu("Players", "Someone arrives", "Left of Bo", "Gus", "Eli")
        yield "a-player"
        it.choose("Goes home")
        yield "leaver"
        it.choose("Mark")
        yield "waiting"
        it.menu("Tonight", "Still owed")
        it.tap()
        yield "still-owed"
        it.hold()
        yield "a-debt"
        it.choose("Forgive it", "What was paid")
        yield "payments"
        it.choose("Back", "Back", "The games")
        it.tap()
        yield "the-games"
        it.hold()
        yield "strike-out"
        it.choose("No", "Back", "End the")
        yield "end-the-evening"
        it.choose("Yes")
        it.wait(9)
        yield "end-of-the-evening"
        it.tap()
        it.menu("Tonight", "Earlier evenings")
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
        it.choose("Yes", "The regulars", "Cy", "Hide")
        yield "hidden"
        it.choose("Is the same", "Bo")
        yield "merge"
        it.wait(200)
        it.menu("More", "Settings", "Child lock")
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
        for count in (2, 3, 5, 7, 10, 12, 30, 64):
            it.start(
                [*AWKWARD, *(f"Guest {number}" for number in range(len(AWKWARD) + 1, 65))][:count]
            )
            it.roll_on(count + count // 3)
            yield f"{count}-players"
        it.menu("Players", "Everyone")
        yield "everyone"
