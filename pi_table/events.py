"""All that can happen at the table. Tags and fields are a stored format: see docs/formats.md."""

from enum import StrEnum

import msgspec

from pi_table.clock import Timestamp
from pi_table.game.state import TO_THE_LEFT, Adjustment, Pick, Player, Roll, Setup
from pi_table.game.steps import CameraReading


class Standing(msgspec.Struct, frozen=True, omit_defaults=True):
    """One guest's results, over a game, an evening or all time."""

    name: str
    games: int = 0
    wins: int = 0
    balances: dict[str, int] = {}  # cents won or lost by currency, whether settled or not
    guest: str = ""
    colour: int | None = None
    cents: int = 0  # only read: earlier releases knew no currencies


class Payment(msgspec.Struct, frozen=True, omit_defaults=True):
    """One that is owed, or one that has been made."""

    payer: str  # a guest's id, like the payee
    payee: str
    cents: int
    currency: str = ""
    forgiven: bool = False


class GameResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one finished game adds to its evening."""

    game: int
    evening: int
    standings: tuple[Standing, ...]
    cash: bool = False  # the money was on the table


class BaseEvent(msgspec.Struct, frozen=True, omit_defaults=True):
    """An event that needs nothing worked out also serves as the command for itself."""


class Started(BaseEvent, frozen=True, tag="started"):
    """A game's first event. It holds the evening so far, so resuming reads no other game."""

    setup: Setup
    seed: str  # decides the virtual dice
    clock: int  # Unix time, for people only: a Pi may have no idea of the date
    standings: tuple[Standing, ...] = ()
    evening: int = 1
    earlier_names: tuple[str, ...] = ()  # only read: the first release had no list of guests
    boot: str = ""  # the machine's boot id
    paid: tuple[Payment, ...] = ()  # tonight, before this game
    uptime: int | None = None  # seconds since that boot
    debts: tuple[Payment, ...] | None = None  # tonight, before this game

    @property
    def is_from_earlier_release(self) -> bool:
        return self.debts is None

    @property
    def timestamp(self) -> Timestamp:
        return Timestamp(self.clock, self.boot, self.uptime)


class Rolled(BaseEvent, frozen=True, tag="rolled"):
    roll: Roll
    virtual: bool = False
    sighting: CameraReading | None = None
    picture: str | None = None  # a file name


class PassReason(StrEnum):
    """Why a throw was passed over. A stretch in which the camera could not see has its flaw."""

    TOO_FEW = "too few"
    TOO_MANY = "too many"
    COCKED = "cocked"
    UNCLEAR = "unclear"
    UNSEEN = "not seen to tumble"
    WRONG_DICE = "wrong dice"
    OUT_OF_TURN = "out of turn"
    STRUCK_OUT = "struck out"
    NO_LONGER_FITS = "no longer fits"


class PassedOver(BaseEvent, frozen=True, tag="passed over"):
    """A throw that is no roll. It is kept so that it can be put back."""

    reason: str
    faces: tuple[str, ...] = ()  # none for a stretch in which the camera could not see
    sighting: CameraReading | None = None
    picture: str | None = None


class Adjusted(BaseEvent, frozen=True, tag="adjusted"):
    change: Adjustment


class ThrowsReplaced(BaseEvent, frozen=True, tag="redealt"):
    """These take the place of the game's throws from `place` on, those passed over included."""

    place: int
    throws: tuple[Rolled | PassedOver | Adjusted, ...]


class Undone(BaseEvent, frozen=True, tag="undone"):
    count: int  # of rolls and adjustments


class EditUndone(BaseEvent, frozen=True, tag="edit undone"):
    """Takes back the latest `Corrected` or `ThrowsReplaced`."""


class Redone(BaseEvent, frozen=True, tag="redone"):
    """Brings back what the latest undo took."""


class Paid(BaseEvent, frozen=True, tag="paid"):
    """Money has changed hands. Negative cents take a payment back."""

    payments: tuple[Payment, ...]
    evening: int = 0  # of the debts. Earlier releases knew only this game's evening.


class Voided(BaseEvent, frozen=True, tag="voided"):
    """Strikes out a finished game, this one or an earlier one. With `void` false, puts it back."""

    outcome: GameResult
    void: bool = True
    reopened: bool = False  # this game is a copy of it, and takes its place


class Corrected(BaseEvent, frozen=True, tag="corrected"):
    index: int
    roll: Roll


class Left(BaseEvent, frozen=True, tag="left"):
    seat: int
    has_stand_in: bool = False  # someone throws for them; otherwise the computer rolls


class Returned(BaseEvent, frozen=True, tag="returned"):
    seat: int


class PlayersRenamed(BaseEvent, frozen=True, tag="renamed"):
    names: tuple[str, ...]  # by seat


class Abandoned(BaseEvent, frozen=True, tag="abandoned"):
    pass


class EveningEnded(BaseEvent, frozen=True, tag="evening ended"):
    pass


class TurnInProgress(BaseEvent, frozen=True, tag="pending"):
    """What has happened in a turn that is not yet a roll. Any roll, undo or correction ends it."""

    picks: tuple[Pick, ...] = ()
    faces: tuple[str, ...] = ()  # accepted, and waiting for the roller's choice
    virtual: bool = False
    sighting: CameraReading | None = None
    picture: str | None = None
    reason: str = ""  # without `faces`: why the throw that was sighted is in question


class NextGamePlanned(BaseEvent, frozen=True, tag="planned"):
    players: tuple[Player, ...]
    game: str
    options: dict[str, int]
    adults: bool = False
    direction: int = TO_THE_LEFT
    cash: bool | None = None


class GuestNamed(BaseEvent, frozen=True, tag="named"):
    guest: str
    name: str


class GuestPronounced(BaseEvent, frozen=True, tag="pronounced"):
    guest: str
    say_as: str


class GuestHidden(BaseEvent, frozen=True, tag="hidden"):
    guest: str
    hidden: bool = True


class GuestMerged(BaseEvent, frozen=True, tag="merged"):
    """The games and money of `guest` are those of `into`."""

    guest: str
    into: str
    name: str = ""  # of `guest`, if that is a nameless seat


class GuestSeparated(BaseEvent, frozen=True, tag="separated"):
    """Takes a merge back."""

    guest: str


class GuestsSeated(BaseEvent, frozen=True, tag="seated"):
    """These are now the most recent guests."""

    guests: tuple[str, ...]


class GuestsImported(BaseEvent, frozen=True, tag="imported"):
    """The guests of an earlier release are now in the journal."""

    currency: str  # of all the money that earlier releases stored


GuestEvent = (
    GuestNamed
    | GuestPronounced
    | GuestHidden
    | GuestMerged
    | GuestSeparated
    | GuestsSeated
    | GuestsImported
)
Event = (
    Started
    | Rolled
    | PassedOver
    | TurnInProgress
    | Adjusted
    | Undone
    | EditUndone
    | Redone
    | Corrected
    | ThrowsReplaced
    | Left
    | Returned
    | PlayersRenamed
    | Abandoned
    | Paid
    | Voided
    | EveningEnded
    | NextGamePlanned
    | GuestEvent
)
