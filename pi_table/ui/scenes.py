"""What a page shows, in terms that need no knowledge of the rules to draw."""

from dataclasses import dataclass, field

from pi_table.camera.messages import ThrowSeen
from pi_table.game.base import Tokens
from pi_table.game.state import Effect
from pi_table.ui.inputs import Hotspot
from vision.results import Region

MOST_SEATS_IN_RING = 12  # on any screen; a large one shows more
TUMBLE_SECONDS = 0.55  # of virtual dice
# A deciding roll's dice land one by one.
FIRST_DIE_SECONDS, NEXT_DIE_SECONDS = 1.6, 0.7


@dataclass(frozen=True)
class Headline:
    title: str
    detail: str = ""  # a smaller line beneath
    colour: int | None = None  # the title is a player's name, in this seat colour
    call: str = ""  # follows the title, such as "roll 2 dice"
    dice: int = 0  # blank dice to draw after the call
    faces: tuple[str, ...] = ()  # to draw after a title without a colour
    aside: str = ""
    aside_is_chosen: bool = False  # it is a choice that stands, such as a bet
    is_urgent: bool = False  # the detail is to be read from across the room
    is_question: bool = False  # it is shown large, and spoken
    also: tuple["Headline", ...] = ()  # further names, each with its call


@dataclass(frozen=True)
class Seat:
    name: str
    colour: int
    count: int
    note: str = ""
    out: bool = False
    on_a_phone: bool = False
    face: str = ""  # a computer player's: "lefty", "righty" or "robot"


@dataclass(frozen=True)
class ShownRoll:
    name: str
    colour: int | None  # None for a throw that was passed over
    faces: tuple[str, ...]
    note: str = ""  # such as the bet


@dataclass(frozen=True)
class Highlight:
    seat: int
    words: str
    face: str = ""  # of the computer player who says them


@dataclass(frozen=True)
class Endgame:
    title: str
    finalists: tuple[tuple[str, int], ...]  # names and colours
    prize: str


@dataclass(frozen=True)
class Victory:
    """The page's headline takes the whole screen, once the last chip has landed."""

    face: str = ""  # if a computer has won, which is not celebrated
    remark: str = ""


@dataclass(frozen=True)
class LastRoll:
    roll: ShownRoll
    words: str
    meanings: tuple[str, ...] = ()  # what each face stands for, where pips leave that unsaid
    effects: tuple[Effect, ...] = ()
    roller: int = 0
    seats_before: tuple[Seat, ...] = ()
    at: float | None = None  # when it was rolled; None shows it at rest
    tumble: float = 0.0  # seconds until its dice have landed
    suspense: str = ""  # what hung on it
    endgame_before: Endgame | None = None
    highlights: tuple[Highlight, ...] = ()


@dataclass(frozen=True)
class JoinScene:
    """How to join by phone."""

    link: str  # drawn as a code to scan; it may be empty
    lines: tuple[str, ...]
    hotspot: Hotspot | None = None  # to be joined first, by a code of its own


@dataclass(frozen=True)
class TableScene:
    seats: tuple[Seat, ...]  # by number
    tokens: Tokens = field(default_factory=Tokens)
    pot: int | None = None  # None: no game is on, and its title stands in the middle
    stake: int = 0  # cents a chip
    currency: str = ""
    lit: int | None = None  # the roller, or the seat that a menu points at
    next_up: int | None = None
    winner: int | None = None
    last: LastRoll | None = None
    title: str = ""  # the game's
    about: str = ""
    legend: str = ""  # explains the seats' notes
    history: tuple[ShownRoll, ...] = ()  # the latest first
    waiting: ThrowSeen | None = None  # dice to mark in the small camera view
    queue: tuple[Seat, ...] = ()  # newcomers who wait for the next game
    announcement: str = ""  # takes the place of the last roll's words
    invitation: JoinScene | None = None  # stands beside the table
    endgame: Endgame | None = None
    victory: Victory | None = None
    order: tuple[int, ...] = ()  # of the seats round the table, if it is not that of their numbers

    @property
    def ring(self) -> tuple[int, ...]:
        return self.order or tuple(range(len(self.seats)))


@dataclass(frozen=True)
class CameraScene:
    """The camera's view, with dice drawn beneath it."""

    seen: ThrowSeen | None = None  # show its picture, not the live one, with its dice marked
    kept: str | None = None  # show the saved picture of this name; "" if the roll has none
    region: Region | None = None
    faces: tuple[str, ...] = ()
    lit: int | None = None  # one of the faces
    caption: str = ""
    alarming: bool = False


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    note: str = ""
    colour: int | None = None
    faces: tuple[str, ...] = ()  # drawn at its end


@dataclass(frozen=True)
class Column:
    heading: str
    rows: tuple[Row, ...]
    when_empty: str = ""


@dataclass(frozen=True)
class ListScene:
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class TextScene:
    """A few sentences, beneath a row of dice."""

    lines: tuple[str, ...]
    faces: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeyCap:
    label: str
    text: str  # what it types


@dataclass(frozen=True)
class KeyboardScene:
    typed: str
    keys: tuple[tuple[KeyCap, ...], ...]
    row: int | None = None  # that is lit
    column: int | None = None  # with None, the whole row is


@dataclass(frozen=True)
class Curve:
    name: str
    colour: int
    values: tuple[float, ...]  # from 0 to 1


@dataclass(frozen=True)
class ChartScene:
    curves: tuple[Curve, ...]  # the winner's first
    marked: int  # the point that the turning roll led to
    faces: tuple[str, ...]  # of that roll
    measure: str


@dataclass(frozen=True)
class PodiumPlace:
    name: str
    colour: int
    rank: int
    wins: str
    money: str


@dataclass(frozen=True)
class AwardCard:
    title: str
    why: str
    name: str
    colour: int


@dataclass(frozen=True)
class PodiumScene:
    places: tuple[PodiumPlace, ...]  # the best first
    awards: tuple[AwardCard, ...]


@dataclass(frozen=True)
class ExampleRoll:
    faces: tuple[str, ...]
    move: Effect | None  # seat 0 rolls, with seat 1 on its left and seat 2 on its right


@dataclass(frozen=True)
class HowToPlayScene:
    examples: tuple[ExampleRoll, ...]
    tokens: Tokens
    dice: tuple[int, ...]  # to roll with one chip, with two, and so on


Scene = (
    TableScene
    | CameraScene
    | ListScene
    | TextScene
    | KeyboardScene
    | JoinScene
    | ChartScene
    | PodiumScene
    | HowToPlayScene
)
