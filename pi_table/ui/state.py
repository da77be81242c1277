"""The kiosk's state: everything that a screen may look at."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from pi_table.camera.messages import (
    CameraState,
    CameraStatus,
    Captured,
    TeachingFailed,
    ThrowSeen,
)
from pi_table.dice_sets import KnownSet
from pi_table.game import rules
from pi_table.game.dice import WILD
from pi_table.game.state import Player
from pi_table.odds.chances import Odds
from pi_table.settings import Settings
from pi_table.table.match import Match
from pi_table.table.seating import NextGame, same_again
from pi_table.table.state import PendingTurn, TableState
from pi_table.ui.inputs import PhoneStatus, SoundOutput
from vision.results import Flaw

NO_CAMERA = CameraStatus(CameraState.OFF)
NO_PHONES = PhoneStatus()


@dataclass(frozen=True)
class TeachingProgress:
    """Dice that are being taught. Step 0 is the empty tray, and each later step a face."""

    name: str
    faces: tuple[str, ...]
    step: int = 0
    saw_no_change: bool = False  # the last picture was refused as a repeat
    failure: str = ""

    def after(self, report: Captured | TeachingFailed) -> "TeachingProgress":
        if isinstance(report, TeachingFailed):
            return replace(self, failure=report.why)
        if report.step != self.step:  # it answers a tap that was repeated
            return self
        return replace(self, step=self.step + report.is_new, saw_no_change=not report.is_new)


class ResultStage(Enum):
    """What is showing, of a game that is over."""

    VICTORY = auto()
    STORY = auto()
    TABLE = auto()


@dataclass(frozen=True)
class ApprovalRequest:
    """A phone asks for something that only the kiosk's own button can grant."""

    number: int  # the phone shows it too
    name: str  # of its guest, or of the guest whom it wants to be
    wants_to_host: bool


@dataclass(frozen=True)
class KioskState:
    table: TableState
    settings: Settings
    rolled_at: float | None = None  # None after an undo or a restart, which replay nothing
    tumble: float = 0.0  # seconds from then until its dice have landed on the screen
    moves_shown: int = 0  # of that roll's effects, those played out before the roller's choice
    announcement: str = ""  # of the undo or correction since
    odds: Odds | None = None
    odds_before: Odds | None = None  # that roll, once `odds` are those after it
    chances: tuple[tuple[float, ...], ...] = ()  # before each roll of a finished game
    epilogue: ResultStage = ResultStage.VICTORY

    camera: CameraStatus = NO_CAMERA
    unseen_taps: int = 0  # throws running that a tap scored
    cup_declined: bool = False
    dice_sets: tuple[KnownSet, ...] = ()
    lesson: TeachingProgress | None = None
    virtual_only: bool = False  # the host has put the real dice away

    typed: str = ""  # on this page
    shown: tuple[ThrowSeen, ...] = ()  # likewise, if it is a page that only shows throws
    warnings: tuple[str, ...] = ()
    skips_set_up: bool = False
    can_shut_down: bool = False
    sound_outputs: tuple[SoundOutput, ...] = ()
    voices: tuple[str, ...] = ()  # Piper's
    phones: PhoneStatus = NO_PHONES
    knock: ApprovalRequest | None = None  # the latest

    @property
    def match(self) -> Match:
        """For screens that are only reached once a game has begun."""
        assert self.table.match
        return self.table.match

    @property
    def pending(self) -> PendingTurn:
        return self.table.pending

    @property
    def landed_at(self) -> float | None:
        return None if self.rolled_at is None else self.rolled_at + self.tumble

    @property
    def in_play(self) -> bool:
        return self.table.match is not None and self.table.match.in_play

    @cached_property
    def draft(self) -> NextGame:
        table = self.table
        return table.up_to_date(table.changed_draft or same_again(table.match, self.settings))

    @property
    def waiting(self) -> tuple[Player, ...]:
        """Those who have a seat in the next game, but none in the latest."""
        if not (self.table.changed_draft and self.table.match):
            return ()
        playing = {each.guest for each in self.table.company.as_now(self.match.setup.players)}
        return tuple(each for each in self.draft.players if each.guest not in playing)

    @property
    def has_camera(self) -> bool:
        return self.camera.state is CameraState.WATCHING

    @property
    def reads_dice(self) -> bool:
        return self.has_camera and not self.virtual_only

    @property
    def flaw(self) -> Flaw | None:
        """Why the camera cannot see the dice that it should be reading."""
        return self.camera.flaw if self.reads_dice else None

    @property
    def dice_set(self) -> str:
        """The set to read. The usual one lacks the wild face, which some games need."""
        wild = self.in_play and WILD in rules.game_of(self.match.setup).die
        return "wild" if wild and self.settings.dice == Settings.dice else self.settings.dice
