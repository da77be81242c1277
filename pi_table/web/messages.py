"""What phones ask for, what they are shown, and how the kiosk and its web server pass these on."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pi_table.i18n.languages import ENGLISH

PanelName = Literal["turn", "prompt", "menu"]
Mood = Literal["", "turn", "next", "won", "drink"]
Index = Annotated[int, Meta(ge=0, le=10_000)]


class _Request(Struct, frozen=True, tag=True, tag_field="do", forbid_unknown_fields=True):
    revision: int  # of the view that the phone was showing


class Join(_Request, frozen=True):
    name: str = ""
    colour: Index | None = None
    emoji: str = ""
    place: Literal["anywhere", "left of", "right of", "seat of"] = "anywhere"
    guest: str = ""  # whose seat `place` is measured from
    is_regular: bool = False  # they have said that they are the earlier guest of this name


class SignOut(_Request, frozen=True):
    """The seat stays, but is no longer this phone's."""


class AskToHost(_Request, frozen=True):
    pass


class PressButton(_Request, frozen=True):
    """A button that this phone has been offered."""

    panel: PanelName
    row: Index


class SayAs(_Request, frozen=True):
    """For the phone's own guest. Only a host may name another."""

    text: str
    guest: str = ""


class AddSeat(_Request, frozen=True):
    name: str


class MoveSeat(_Request, frozen=True):
    guest: str
    seat: Index


class RenameGuest(_Request, frozen=True):
    """A phone may rename its own guest, and a host's anyone."""

    guest: str
    name: str


class RemoveSeat(_Request, frozen=True):
    """They go home."""

    guest: str


class MarkAway(_Request, frozen=True):
    guest: str


class ReturnToSeat(_Request, frozen=True):
    guest: str


class SignOutGuest(_Request, frozen=True):
    guest: str


class ChangeSetting(_Request, frozen=True):
    key: str
    text: str


class JoinWifi(_Request, frozen=True):
    name: str
    password: str

    def __repr__(self) -> str:
        return f"JoinWifi({self.name!r})"  # without the password


class SetClock(_Request, frozen=True):
    unix: Annotated[int, Meta(ge=1_700_000_000, le=4_000_000_000)]  # from 2023 to 2096
    zone: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_+/-]{1,64}$")]


SeatRequest = AddSeat | MoveSeat | RemoveSeat | MarkAway | ReturnToSeat
HostRequest = SeatRequest | SignOutGuest | ChangeSetting | JoinWifi | SetClock
Request = Join | SignOut | AskToHost | PressButton | SayAs | RenameGuest | HostRequest


@dataclass(frozen=True)
class StreamOpened:
    """A phone has begun to listen for its view."""


@dataclass(frozen=True)
class GetPicture:
    panel: str


@dataclass(frozen=True)
class GetOwing:
    """For a phone whose link has ended."""


@dataclass(frozen=True)
class BackupUploaded:
    """The host's file is in the data folder, to be checked."""


@dataclass(frozen=True)
class Ping:
    """Tells whether the kiosk is still answering."""


Query = StreamOpened | GetPicture | GetOwing | BackupUploaded | Ping


@dataclass(frozen=True)
class Call:
    """A request on its way from the web server to the kiosk."""

    id: int
    secret: str  # of the link that it came by, which may have ended since
    phone: str  # a hash of its cookie
    request: Request | Query
    language: str = ENGLISH


@dataclass(frozen=True)
class RawPicture:
    size: tuple[int, int]
    rgb: bytes = field(repr=False)


@dataclass(frozen=True)
class Reply:
    id: int  # of the call
    refusal: str = ""
    is_question: bool = False  # the refusal asks whether they are a regular
    tab: str = ""  # that the phone should turn to
    owing: tuple[str, ...] = ()
    picture: bytes | RawPicture | None = field(default=None, repr=False)  # bytes are a JPEG


class View(Struct, frozen=True, rename="camel"):
    """Plain data in one language, which the page gets as JSON."""


class Pot(View, frozen=True):
    title: str
    count: int
    note: str


class Tumble(View, frozen=True):
    """The phone waits with the kiosk for virtual dice to land."""

    at: float
    seconds: float
    name: str
    dice: int


class TableView(View, frozen=True):
    title: str
    about: str
    announcement: str
    headline: tuple[str, ...]  # the kiosk's own, a line for each part
    news: tuple[str, ...]  # of the last roll
    is_on: bool
    roller: int | None
    seats: list[tuple[str, int, int, str]]  # name, colour, count and note
    rolls: list[tuple[str, int, tuple[str, ...], str]]  # name, colour, faces and what they did
    last: tuple[str, tuple[str, ...], str] | None  # likewise, and it may be waiting for a choice
    pot: Pot | None
    tumble: Tumble | None


class Neighbour(View, frozen=True):
    name: str
    colour: int
    count: int


class OwnSeat(View, frozen=True):
    guest: str
    name: str
    colour: int | None
    status: str
    detail: str = ""
    mood: Mood = ""  # for the page's style
    seat: int | None = None  # None for someone who waits for the next game
    count: int = 0
    holds: str = ""  # the count, in words
    note: str = ""
    neighbours: tuple[Neighbour, Neighbour] | None = None  # left and right


class ListRow(View, frozen=True):
    label: str
    value: str
    note: str
    colour: int | None
    faces: tuple[str, ...]


class ListColumn(View, frozen=True):
    heading: str
    rows: list[ListRow]
    when_empty: str


class DieMark(View, frozen=True):
    """In shares of the picture's width and height."""

    x: float
    y: float
    size: float
    doubt: bool


class PanelPicture(View, frozen=True):
    name: str  # changes when the picture does; empty for the live one
    marks: tuple[DieMark, ...] = ()
    region: tuple[float, ...] | None = None


class Button(View, frozen=True):
    label: str
    value: str
    help: str
    faces: tuple[str, ...]
    main: bool
    chosen: bool | None
    is_back: bool  # for the browser's own Back
    download: str  # the file that it fetches, in place of being pressed


class Panel(View, frozen=True):
    """One of the kiosk's pages."""

    title: str
    detail: str
    faces: tuple[str, ...]
    buttons: list[Button]
    picture: PanelPicture | None
    lines: tuple[str, ...]
    columns: list[ListColumn]


class SeatChoice(View, frozen=True):
    guest: str
    name: str
    colour: int | None
    nameless: bool
    computer: bool
    taken: bool  # by a phone


class JoinForm(View, frozen=True):
    seats: list[SeatChoice]
    colours: list[tuple[str, bool]]  # each one's name, and whether it is taken
    emojis: tuple[str, ...]
    stable_link: str  # by the kiosk's name, which outlasts its address
    name: str = ""
    emoji: str = ""


class SeatEditor(View, frozen=True):
    guest: str
    name: str
    colour: int | None
    note: str
    say_as: str
    has_left: bool
    is_playing: bool
    can_return: bool
    on_phone: bool


class SettingField(View, frozen=True):
    key: str
    title: str
    about: str
    text: str
    is_switch: bool
    has_lines: bool
    values: list[tuple[str, str]]  # if there are only a few, each with its name


class WifiForm(View, frozen=True):
    lines: tuple[str, ...]
    networks: list[str]
    is_wanted: bool  # so it starts unfolded


class HostView(View, frozen=True):
    about: str
    seats: list[SeatEditor]
    settings: list[tuple[str, list[SettingField]]]  # under their headings
    wifi: WifiForm | None
    clock: tuple[str, ...]  # why the phone's date is wanted, if it is
    version: str


class PhoneView(View, frozen=True):
    revision: int
    table: TableView
    results: list[ListColumn]
    me: OwnSeat | None
    join: JoinForm | None  # in place of `me`
    owing: list[str]
    say_as: str
    approval: int | None  # the number that the kiosk shows, while it asks
    panels: dict[str, Panel]
    host: HostView | None
    is_off: bool  # phones have just been turned off


@dataclass(frozen=True)
class StateUpdate:
    """All that the phones are to show. Each replaces the last."""

    secret: str
    language: str  # the kiosk's
    sessions: dict[str, PhoneView]  # by the hash of each phone's cookie
    visitors: dict[str, PhoneView]  # for any other phone, by its language

    def view_for(self, phone: str, language: str) -> PhoneView | None:
        return self.sessions.get(phone) or self.visitors.get(language)
