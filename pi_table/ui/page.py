"""A page: what is on the screen, and what each gesture does there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto
from typing import Any, TypeAlias

from pi_table.i18n import _
from pi_table.ui.commands import Command
from pi_table.ui.scenes import Column, Headline, ListScene, Row, Scene
from pi_table.ui.state import KioskState

Screen: TypeAlias = Callable[[KioskState], "Page"]
LiveScene: TypeAlias = Callable[[KioskState], Scene]  # made only while it is shown

ALL = 1000  # screens to close, to get back to the table


@dataclass(frozen=True)
class Route:
    """A screen and its arguments. Unlike a closure, it can be compared, printed and pickled."""

    screen: Callable[..., "Page"]
    arguments: Mapping[str, object]

    def __call__(self, kiosk: KioskState) -> "Page":
        return self.screen(kiosk, **self.arguments)


def route(screen: Callable[..., "Page"], **arguments: object) -> Route:
    return Route(screen, arguments)


class ThrowHandling(Enum):
    """What becomes of dice that are thrown while a page is up."""

    SCORED = auto()
    SHOWN = auto()  # to the page, in `KioskState.test_throws`
    IGNORED = auto()


class PageLifetime(Enum):
    """For how long a page stays true while play goes on."""

    TURN = auto()
    GAME = auto()  # until it ends, or one of its throws is changed
    ALWAYS = auto()


class Viewer(Flag):
    """Who is looking at a page."""

    KIOSK = auto()
    HOST = auto()  # on a phone
    GUEST = auto()  # likewise


ANYONE = Viewer.KIOSK | Viewer.HOST | Viewer.GUEST


@dataclass(frozen=True)
class Action:
    """Carries out the commands, closes `close` screens, and then opens `to`."""

    label: str = ""
    commands: tuple[Command, ...] = ()
    to: Screen | None = None
    close: int = 0
    value: str = ""  # stands at the end of a menu's row
    faces: tuple[str, ...] = ()  # likewise
    has_globe: bool = False  # marks the way to the languages, for those who cannot read the rest
    help: str = ""  # replaces the headline's detail while the row is lit
    scene: Scene | None = None  # replaces the page's scene while the row is lit
    viewers: Viewer = ANYONE  # for a menu's row
    download: str = ""  # a file that the host's phone fetches
    is_chosen: bool | None = None  # for one of several answers, of which one stands
    # Ignores a mashed button, and any tap before the page has been up for this many seconds.
    guard: float | None = None
    quiet_before: float = 0.0  # also waits until nobody has pressed anything for this many seconds
    not_before: float = 0.0  # and until this time


def go_back() -> Action:
    return Action(_("Back"), close=1)


def decline() -> Action:
    return Action(_("No, go back"), close=1)


def cancel() -> Action:
    return Action(_("Cancel"), close=ALL)


@dataclass(frozen=True)
class Timeout:
    seconds: float
    action: Action = Action(close=ALL)


SHORT_TIMEOUT = Timeout(30.0)  # an untouched menu closes
LONG_TIMEOUT = Timeout(180.0)  # where people are reading, or their hands are busy


@dataclass(frozen=True)
class TurnQuery:
    """The page asks whether a throw was that of `seen`, although it was the turn of `expected`."""

    expected: str
    seen: str
    is_about_waiting_throw: bool


@dataclass(frozen=True)
class Page:
    """With a menu, a tap moves on and a hold chooses. Without one, `tap` and `hold` apply."""

    headline: Headline
    scene: Scene
    menu: tuple[Action, ...] = ()
    cursor: int = 0  # lit at first, so it must do no harm if the button is held down
    tap: Action | None = None
    hold: Action | None = None
    phone_buttons: tuple[Action, ...] = ()  # in place of those two, since a phone has more room
    timeout: Timeout | None = SHORT_TIMEOUT
    throws: ThrowHandling = ThrowHandling.SCORED
    dice_wanted: int | None = None  # in a throw that is shown; None takes any number
    lifetime: PageLifetime = PageLifetime.GAME
    on_throw: Action | None = None  # starts the next game, in which that throw then counts
    turn_query: TurnQuery | None = None
    whole_picture: bool = False  # the camera looks beyond its region
    takes_text: bool = False  # what is typed goes to `KioskState.typed`
    wants_press: bool = True  # lights the lamp

    @property
    def stays_open(self) -> bool:
        """On the kiosk, when a throw comes. That is then dealt with behind it."""
        return bool(self.menu) and self.lifetime is not PageLifetime.TURN

    def seen_by(self, viewer: Viewer) -> "Page":
        """Without the rows that are for others."""
        menu = tuple(row for row in self.menu if viewer in row.viewers)
        cursor = sum(viewer in row.viewers for row in self.menu[: self.cursor])
        return self if len(menu) == len(self.menu) else replace(self, menu=menu, cursor=cursor)

    def scene_at(self, cursor: int) -> Scene:
        return (self.menu and self.menu[cursor].scene) or self.scene


def pick_one(headline: Headline, scene: Scene, rows: Mapping[Any, Action], present: Any) -> Page:
    """A row for each value. It starts on the present one, and closes on any choice."""
    menu = tuple(
        replace(row, close=row.close or 1, value=_("now") if value == present else "")
        for value, row in rows.items()
    )
    return Page(headline, scene, menu, list(rows).index(present) if present in rows else 0)


def confirm(
    question: str,
    detail: str,
    scene: Scene | LiveScene,
    yes: Action,
    lifetime: PageLifetime = PageLifetime.GAME,
) -> Screen:
    """Asks before something that cannot be undone, with the harmless answer lit."""
    return route(
        _confirmation, headline=Headline(question, detail), scene=scene, yes=yes, lifetime=lifetime
    )


def _confirmation(
    kiosk: KioskState,
    headline: Headline,
    scene: Scene | LiveScene,
    yes: Action,
    lifetime: PageLifetime,
) -> Page:
    return Page(
        headline, scene(kiosk) if callable(scene) else scene, (decline(), yes), lifetime=lifetime
    )


ROWS = 8  # to a column


def text_page(
    headline: Headline, scene: Scene, tap: Action | None = None, hold: Action | None = None
) -> Page:
    return Page(headline, scene, tap=tap or go_back(), hold=hold or go_back(), timeout=LONG_TIMEOUT)


def more_or_back(has_more: bool, next_page: Screen) -> Action:
    return Action(_("More"), to=next_page, close=1) if has_more else go_back()


def paged_column(heading: str, rows: list[Row], page: int, when_empty: str = "") -> Column:
    return Column(heading, tuple(rows[page * ROWS : (page + 1) * ROWS]), "" if rows else when_empty)


def paged_list(
    heading: str, rows: list[Row], page: int, when_empty: str = ""
) -> tuple[ListScene, bool]:
    """Up to two columns of one list, and whether more follows."""
    first, second = (
        paged_column(heading, rows, 2 * page, when_empty),
        paged_column("", rows, 2 * page + 1),
    )
    has_more = len(rows) > (page + 1) * 2 * ROWS
    return ListScene((first, second) if second.rows else (first,)), has_more
