"""The journal's records. Their names and fields are a stored format: see docs/formats.md."""

from enum import StrEnum

import msgspec

from pi_table.game.state import Roll, Setup


class Standing(msgspec.Struct, frozen=True):
    """One player's evening."""

    name: str
    games: int = 0
    wins: int = 0
    cents: int = 0


class Sighting(msgspec.Struct, frozen=True):
    """What the camera made of a throw, before anyone confirmed or changed it."""

    faces: tuple[str, ...]
    sure: bool = True
    dice_set: str = ""


class _Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Started(_Entry, frozen=True, tag="started"):
    """A game's first entry. It holds the evening so far, so resuming reads no other game."""

    setup: Setup
    seed: str  # decides the virtual dice
    clock: int  # Unix time, for people only: a Pi may have no idea of the date
    standings: tuple[Standing, ...] = ()
    evening: int = 1
    earlier_names: tuple[str, ...] = ()  # of people at earlier tables, the most recent first
    boot: str = ""  # the machine's boot id


class Rolled(_Entry, frozen=True, tag="rolled"):
    roll: Roll
    virtual: bool = False
    sighting: Sighting | None = None
    picture: str | None = None  # a file name


class Reason(StrEnum):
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


class PassedOver(_Entry, frozen=True, tag="passed over"):
    """A throw that is no roll. It is kept so that it can be put back."""

    reason: str
    faces: tuple[str, ...] = ()  # none for a stretch in which the camera could not see
    sighting: Sighting | None = None
    picture: str | None = None


class Redealt(_Entry, frozen=True, tag="redealt"):
    """These take the place of the game's throws from `place` on, those passed over included."""

    place: int
    throws: tuple[Rolled | PassedOver, ...]


class Undone(_Entry, frozen=True, tag="undone"):
    count: int


class Corrected(_Entry, frozen=True, tag="corrected"):
    index: int
    roll: Roll


class Left(_Entry, frozen=True, tag="left"):
    seat: int


class Returned(_Entry, frozen=True, tag="returned"):
    seat: int


class Abandoned(_Entry, frozen=True, tag="abandoned"):
    pass


class EveningEnded(_Entry, frozen=True, tag="evening ended"):
    pass


SinceVersion2 = PassedOver | Redealt
Entry = (
    Started
    | Rolled
    | Undone
    | Corrected
    | Left
    | Returned
    | Abandoned
    | EveningEnded
    | SinceVersion2
)
