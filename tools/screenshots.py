"""Draws every screen at every size, by playing an evening on the real kiosk.

python -m tools.screenshots FOLDER [--size 800x480]    every screen
python -m tools.screenshots docs/images --docs         the few that the documents show
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import PIL.Image
import pygame

from pi_table.camera import messages as m
from pi_table.flow.inputs import SoundOutput, SoundOutputs, Typed
from pi_table.flow.page import Action
from pi_table.game import rules
from pi_table.game.state import Player, Roll, State
from pi_table.odds.chances import QUICK, Odds, has_odds, odds
from pi_table.settings import Settings
from pi_table.table.commands import Score, Start
from pi_table.wording import say
from tools.filmed import preview, seen_throw
from tools.rehearsal import Rehearsal
from tools.scripted_camera import ScriptedCamera
from vision.results import Flaw, Verdict

Size = tuple[int, int]

SIZES = ((800, 480), (1024, 600), (1280, 720), (1920, 1080), (480, 800), (720, 1280))
GUESTS = ("Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana")
AWKWARD = (
    "Zoë",
    "Łukasz",
    "Maximiliana von Hohenzollern",
    "美咲",
    "Дмитрий",
    "Νίκος",
    "נועה",
    "ليلى",
)
IN_THE_DOCS = {
    "turn": ("table", (1280, 720)),
    "seating": ("seating", (800, 480)),
    "keyboard-row": ("keyboard", (800, 480)),
    "menu": ("menu", (800, 480)),
    "leaning": ("doubt", (800, 480)),
    "deal-again": ("deal-again", (800, 480)),
    "winner": ("winner", (800, 480)),
    "tonight": ("tonight", (800, 480)),
}


class OddsAtOnce:
    @staticmethod
    @cache
    def get(state: State) -> Odds | None:
        return odds(state, QUICK) if has_odds(state) else None


class Evening(Rehearsal):
    """With a camera that sees one frame of the demo's film."""

    def __init__(
        self, size: Size, settings: Settings, camera: bool = True, **options: object
    ) -> None:
        self.camera = ScriptedCamera(m.CameraState.WATCHING if camera else m.CameraState.OFF)
        self.camera.reports += [preview()] * camera
        super().__init__(self.camera, settings, size=size, seed=3, odds=OddsAtOnce(), **options)  # type: ignore[arg-type]

    def start(self, players: Sequence[str | Player], game: str = "classic", **options: int) -> None:
        self.do(Start(rules.new_setup(players, game, options, adults=True)))

    def throw(self, faces: str, then: float = 8.0) -> None:
        self.camera.throw(faces.replace(".", "dot").split()[: rules.dice_wanted(self.match.state)])
        self.wait()
        self.wait(then)

    def really_throw(self, verdict: Verdict, count: int = 3) -> None:
        """The dice in the film's frame, as the reader finds them."""
        self.camera.reports.append(seen_throw(self.camera.expected, verdict, count=count))
        self.wait()

    def roll_on(self, rolls: int) -> None:
        """Virtual rolls, until the game ends or this many have been made."""
        for _ in range(rolls):
            if self.match.in_play:
                roll = Roll(self.match.virtual_faces())
                self.kiosk.act(
                    Action(commands=(Score(rules.with_defaults(self.match.state, roll), True),)),
                )
        self.wait(8)


Script = Callable[[Size], Iterator[str]]
_SET_UP = Settings(region_camera="scripted", adult_games=True, names=GUESTS)


def first_time(size: Size) -> Iterator[str]:
    with Evening(size, Settings()) as it:
        it.camera.report(advice=(Flaw.DARK,))
        it.wait()
        yield "camera-aim"
        it.camera.report()
        it.tap()
        it.camera.throw("LCRL")
        it.really_throw(Verdict.SURE)
        yield "camera-tray"
        it.tap()
        yield "camera-empty"
        it.tap()
        it.really_throw(Verdict.SURE)
        yield "camera-test"
        it.hold()
        yield "dice-menu"
        it.choose("Teach")
        yield "teach-kinds"
        it.choose("L, C, R and dot")
        it.camera.reports += [m.Captured(0), m.Captured(1)]
        it.wait()
        yield "teach-face"
        it.camera.reports.append(m.Captured(2, is_new=False))
        it.wait()
        yield "teach-unchanged"
        it.camera.reports += map(m.Captured, (2, 3, 4))
        it.wait()
        yield "teach-learning"
        it.camera.reports.append(m.TeachingFailed("L and R look too much alike."))
        it.wait()
        yield "teach-failed"


def sitting_down(size: Size) -> Iterator[str]:
    with Evening(size, replace(_SET_UP, names=()), camera=False) as it:
        yield "welcome"
        it.tap(6)
        yield "seating"
        it.hold()
        yield "seated"
        it.choose("Back")
        yield "ready"
        it.menu("Players")
        yield "players"
        it.choose("Sky")
        yield "seat"
        it.choose("Name", "A B C", "B", "o p q")
        it.light("o")
        yield "keyboard-row"
        it.hold()
        yield "keyboard"
        it.choose("Use Bo", "Add a player")
        it.light("Left of Bo")
        yield "newcomer"
        it.wait(200)
        it.menu("Game and")
        yield "options"
        it.choose("Stake")
        it.light("$1")
        yield "stake"
        it.choose("$1", "Game")
        it.light("Drinks")
        yield "games"
        it.choose("Drinks", "Start")
        yield "adults"
        it.wait(200)
        it.camera.reports.append(m.CameraStatus(m.CameraState.FAILED, "No camera was found."))
        it.menu("Settings")
        yield "settings"
        it.choose("Sound output")
        outputs = (
            SoundOutput("Headphones", say("Headphone jack")),
            SoundOutput("vc4hdmi0", say("HDMI {port}", port=0)),
        )
        it.kiosk.post(SoundOutputs(outputs))
        it.wait()
        yield "sound-output"
        it.choose("Back", "Back", "Warnings")
        yield "warnings"


def a_game(size: Size) -> Iterator[str]:
    with Evening(size, _SET_UP, shut_down=lambda: None) as it:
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
        yield "winner"
        it.menu("Tonight")
        yield "tonight"
        it.tap()
        it.choose("Shut down")
        yield "shut-down"


def a_lost_throw(size: Size) -> Iterator[str]:
    with Evening(size, _SET_UP) as it:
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
    with Evening(size, replace(_SET_UP, stake_cents=100), camera=False) as it:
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
        it.do(Score(Roll(("C", "dot", "dot"))))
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
    with Evening(size, _SET_UP) as it:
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
    with Evening(size, _SET_UP, camera=False) as it:
        for count in (2, 3, 5, 7, 10, 12, 64):
            it.start([*AWKWARD, *(f"Guest {number}" for number in range(9, 65))][:count])
            it.roll_on(count + count // 3)
            yield f"{count}-players"
        it.menu("Everyone")
        yield "everyone"


SCRIPTS: tuple[Script, ...] = (
    first_time,
    sitting_down,
    a_game,
    a_lost_throw,
    regulars_and_money,
    other_games,
    tables_of_every_size,
)


def every_screen(size: Size) -> Iterator[str]:
    """Yields each screen's name while the window shows it."""
    for script in SCRIPTS:
        yield from script(size)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--size", type=click.Choice([f"{width}x{height}" for width, height in SIZES]))
@click.option("--docs", is_flag=True)
def main(folder: Path, size: str | None, docs: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PI_TABLE_HOME=home, SDL_VIDEODRIVER="dummy", GPIOZERO_PIN_FACTORY="mock")
        for each in sorted({each for _, each in IN_THE_DOCS.values()}) if docs else SIZES:
            label = f"{each[0]}x{each[1]}"
            for name in every_screen(each) if size in (None, label) else ():
                if not docs:
                    _save(folder / f"{label}-{name}.png")
                elif name in IN_THE_DOCS and IN_THE_DOCS[name][1] == each:
                    _save(folder / f"{IN_THE_DOCS[name][0]}.png", small=name != "turn")


def _save(path: Path, small: bool = False) -> None:
    window = pygame.display.get_surface()
    picture = PIL.Image.frombytes("RGB", window.get_size(), pygame.image.tostring(window, "RGB"))
    if small:
        picture = picture.quantize(256, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(path, optimize=small)


if __name__ == "__main__":
    main()
