"""A kiosk with a camera and live odds, and the guests who come to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pi_table.camera import messages as m
from pi_table.game import rules
from pi_table.game.state import Player, Roll, State
from pi_table.odds.chances import QUICK, Odds, has_odds, odds
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.ui.page import Action
from tests.drivers.camera import ScriptedCamera, preview, seen_throw
from tests.drivers.kiosk import KioskDriver
from vision.results import Verdict

Size = tuple[int, int]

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
    "민준",
    "प्रिया",
    "Sam 🦊",
)
SET_UP = Settings(region_camera="scripted", adult_games=True, names=GUESTS)
WITH_ODDS = replace(SET_UP, show_odds=True)


class OddsAtOnce:
    @staticmethod
    @cache
    def get(state: State) -> Odds | None:
        return odds(state, QUICK) if has_odds(state) else None


class Evening(KioskDriver):
    """With a camera that sees one frame of the demo's film."""

    def __init__(self, size: Size, settings: Settings, camera: bool = True, **options: Any) -> None:
        self.camera = ScriptedCamera(m.CameraState.WATCHING if camera else m.CameraState.OFF)
        self.camera.reports += [preview()] * camera
        super().__init__(
            self.camera, settings, size=size, seed=3, **{"odds": OddsAtOnce(), **options}
        )

    def start(self, players: Sequence[str | Player], game: str = "classic", **options: int) -> None:
        setup = rules.new_setup(players, game, options, adults=True)
        self.do(StartGame(replace(setup, cash=False)))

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
                    Action(
                        commands=(ScoreRoll(rules.with_defaults(self.match.state, roll), True),)
                    ),
                )
        self.wait(8)
