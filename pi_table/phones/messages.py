"""What phones ask for, and what the desk and the server tell each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from pi_table.camera.messages import Preview
from pi_table.i18n.languages import ENGLISH
from pi_table.storage.phone_file import Phone
from pi_table.ui.state import KioskState

PanelName = Literal["turn", "prompt", "menu"]
Index = Annotated[int, Meta(ge=0, le=10_000)]


class _Request(Struct, frozen=True, tag=str.lower, tag_field="do", forbid_unknown_fields=True):
    revision: int  # of the view that the phone was showing


class Join(_Request, frozen=True):
    name: str = ""
    colour: Index | None = None
    emoji: str = ""
    place: Literal["anywhere", "left of", "right of", "seat of"] = "anywhere"
    guest: str = ""  # whom the place speaks of
    is_regular: bool = False  # they have said that they are the earlier guest of this name


class SignOut(_Request, frozen=True):
    """The seat stays, but is no longer this phone's."""


class AskToHost(_Request, frozen=True):
    pass


class Choose(_Request, frozen=True):
    """A button that this phone has been offered."""

    panel: PanelName
    row: Index


class SayAs(_Request, frozen=True):
    """For the phone's own guest. Only a host may name another."""

    text: str
    guest: str = ""


class Add(_Request, frozen=True):
    name: str


class Move(_Request, frozen=True):
    guest: str
    seat: Index


class Rename(_Request, frozen=True):
    guest: str
    name: str


class Remove(_Request, frozen=True):
    guest: str


class Return(_Request, frozen=True):
    guest: str


class Unlink(_Request, frozen=True):
    """Signs a guest's phone out."""

    guest: str


class Change(_Request, frozen=True):
    key: str
    text: str


SeatRequest = Add | Move | Rename | Remove | Return
HostRequest = SeatRequest | Unlink | Change
Request = Join | SignOut | AskToHost | Choose | SayAs | HostRequest


@dataclass(frozen=True)
class Hello:
    """A phone has opened its stream."""


@dataclass(frozen=True)
class Look:
    """A phone wants the picture of one of its panels."""

    panel: str


@dataclass(frozen=True)
class Call:
    ticket: int
    secret: str  # of the link that it came by, which may have ended since
    phone: str  # a hash of its cookie
    wish: Request | Hello | Look
    language: str = ENGLISH


@dataclass(frozen=True)
class Reply:
    ticket: int
    refusal: str = ""
    is_question: bool = False  # the refusal asks whether they are a regular
    tab: str = ""  # that the phone should turn to
    picture: bytes | Preview | str | None = field(default=None, repr=False)  # str: a saved one


@dataclass(frozen=True)
class Caller:
    """One phone's own part of a bulletin."""

    phone: Phone
    revision: int
    panels: Mapping[str, Any] = field(default_factory=dict)
    knock: int | None = None  # the number that the kiosk shows, while it asks


@dataclass(frozen=True)
class Bulletin:
    """All that the phones are to show. Each replaces the last."""

    secret: str
    kiosk: KioskState  # with only the latest rolls
    callers: Mapping[str, Caller]
    newcomer: Caller  # stands for any other phone
