"""The kiosk's state: everything that a screen may look at."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from pi_table.camera.labels import Label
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
from pi_table.i18n import _, gettext
from pi_table.odds.chances import Odds
from pi_table.settings import Settings
from pi_table.settings.schema import Installed
from pi_table.table.match import Match
from pi_table.table.seating import NextGame, same_again
from pi_table.table.state import PendingTurn, TableState
from pi_table.ui.inputs import ClockStatus, MaintenanceStatus, PhoneStatus, SoundOutputs, WifiStatus
from pi_table.ui.scenes import TableScene
from vision.results import Flaw

NO_CAMERA = CameraStatus(CameraState.OFF)
NO_PHONES = PhoneStatus()
NO_WIFI = WifiStatus()
CLOCK_IS_SET = ClockStatus()
NO_SOUND = SoundOutputs(())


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
    """What is being shown of a game that is over."""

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
class Announcement:
    """Of an undo or a correction."""

    title: str  # to be translated
    has_chips: bool = False  # which people should now check; a swig cannot be handed back

    @property
    def text(self) -> str:
        if not self.has_chips:
            return gettext(self.title)
        return _("{what}. Everyone should now have the chips shown.", what=gettext(self.title))


@dataclass(frozen=True)
class LastChange:
    """How the latest change to the ledger is being shown. The change itself is already saved."""

    rolled_at: float | None = None  # None after an undo or a restart, which are not animated
    tumble: float = 0.0  # seconds from then until the dice have landed on the screen
    moves_shown: int = 0  # of the roll's effects, those shown before the roller's choice
    announcement: Announcement | None = None
    stage: ResultStage = ResultStage.VICTORY

    @property
    def landed_at(self) -> float | None:
        return None if self.rolled_at is None else self.rolled_at + self.tumble


@dataclass(frozen=True)
class ShownOdds:
    now: Odds | None = None
    before: Odds | None = None  # the last roll, once `now` are those after it
    by_roll: tuple[tuple[float, ...], ...] = ()  # the chances before each roll of a finished game


@dataclass(frozen=True)
class KioskState:
    table: TableState
    settings: Settings
    last_change: LastChange = LastChange()
    odds: ShownOdds = ShownOdds()
    warnings: tuple[str, ...] = ()

    camera: CameraStatus = NO_CAMERA
    phones: PhoneStatus = NO_PHONES
    wifi: WifiStatus = NO_WIFI
    clock: ClockStatus = CLOCK_IS_SET
    sound: SoundOutputs = NO_SOUND
    maintenance: MaintenanceStatus | None = None  # None where nothing is stored
    dice_sets: tuple[KnownSet, ...] = ()
    skips_set_up: bool = False
    can_shut_down: bool = False

    virtual_only: bool = False  # the host has put the real dice away
    unseen_taps: int = 0  # throws in a row that a tap scored
    cup_declined: bool = False
    plays_one_game: bool = False  # as with a film, so that no throw starts another
    starter_assumed_in: int = 0  # the game that began without anyone saying who starts
    doubts_answered: tuple[int, int] = (0, 0)  # a game, and how many of its throws are agreed

    # These belong to the page that is open on the kiosk.
    typed: str = ""
    test_throws: tuple[ThrowSeen, ...] = ()
    camera_check: tuple[Label, ...] = ()  # its throws so far
    teaching: TeachingProgress | None = None
    approval: ApprovalRequest | None = None

    @cached_property
    def scenes(self) -> dict[str, TableScene]:
        """`table_scene_of`'s cache, by language. Several pages and every phone show that scene."""
        return {}

    @property
    def installed(self) -> Installed:
        speakers = {each.card: each.name for each in self.sound.outputs}
        return Installed(tuple(each.name for each in self.dice_sets), self.sound.voices, speakers)

    @property
    def match(self) -> Match:
        """For screens that are only reached once a game has begun."""
        assert self.table.match
        return self.table.match

    @property
    def pending(self) -> PendingTurn:
        return self.table.pending

    @property
    def in_play(self) -> bool:
        return self.table.match is not None and self.table.match.in_play

    @property
    def shows_next_game(self) -> bool:
        """Its seats are being changed. Whoever joins by phone waits for the celebration to end."""
        change = self.last_change
        is_celebrating = change.rolled_at is not None and change.stage is ResultStage.VICTORY
        return self.table.planning and not (is_celebrating and self.match.state.winner is not None)

    @cached_property
    def draft(self) -> NextGame:
        table = self.table
        return table.up_to_date(table.changed_draft or same_again(table.match, self.settings))

    @property
    def waiting(self) -> tuple[Player, ...]:
        """Those who have a seat in the next game, but none in the latest."""
        if not (self.table.changed_draft and self.table.match):
            return ()
        playing = {self.table.roster.current_id(each.guest) for each in self.match.setup.players}
        return tuple(each for each in self.draft.players if each.guest not in playing)

    @cached_property
    def seated(self) -> tuple[Player, ...]:
        """In the game in play or in the next, under their present names."""
        setup = self.match.setup if self.in_play else None
        ring = [s for s in self.match.state.ring if s not in self.match.state.gone] if setup else []
        playing = self.table.resolver.as_now(setup.players[s] for s in ring) if setup else ()
        return tuple({each.guest: each for each in (*self.draft.players, *playing)}.values())

    def seat_in_play(self, guest: str) -> int | None:
        """None too for someone who has gone home."""
        return self._seats_in_play.get(guest)

    @cached_property
    def _seats_in_play(self) -> dict[str, int]:
        playing = enumerate(self.match.setup.players if self.in_play else ())
        current = self.table.roster.current_id
        return {current(p.guest): seat for seat, p in playing if seat not in self.match.state.gone}

    @property
    def can_have_phones(self) -> bool:
        return self.phones.has_network or self.wifi.has_adapter

    @property
    def has_camera(self) -> bool:
        return self.camera.state is CameraState.WATCHING

    @property
    def reads_dice(self) -> bool:
        return self.has_camera and not self.virtual_only

    @property
    def uses_real_dice(self) -> bool:
        """Then no tap rolls. A camera that has read this game's dice is waited for."""
        if self.camera.state is CameraState.STARTING and self.in_play and not self.virtual_only:
            return any(each.sighting for each in self.match.rolls)
        return self.reads_dice

    @property
    def flaw(self) -> Flaw | None:
        """Why the camera cannot see the dice that it should be reading."""
        return self.camera.flaw if self.reads_dice else None

    def label(self, seen: ThrowSeen | None, thrown: tuple[str, ...] | None, wanted: int) -> Label:
        """For a throw that has just been made."""
        read, verdict = (seen.faces, seen.throw.verdict) if seen else ((), None)
        flaws = tuple(dict.fromkeys(filter(None, (self.camera.flaw, *self.camera.advice))))
        cup, camera = self.settings.cup, self.camera.name
        return Label(wanted, read, verdict, thrown, self.dice_set, cup, camera, flaws)

    @property
    def dice_set(self) -> str:
        """The set to read. The usual one lacks the wild face, which some games need."""
        wild = WILD in (rules.game_of(self.match.setup) if self.in_play else self.draft.rules).die
        return "wild" if wild and self.settings.dice == Settings.dice else self.settings.dice
