"""Every setting, described once.

The checks, the kiosk's menus and the phone's form are made from this. So are the sample file and
the table in the docs, by `python -m tools.document_settings`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

from pi_table.game.players import LONGEST_NAME
from pi_table.i18n import N_, _, languages
from pi_table.i18n.money import currency_code
from pi_table.settings import rules
from pi_table.settings.mains import local_mains_hz
from pi_table.settings.rules import SWITCH, Rule, between, one_of
from vision.results import Region

CAMERA_KINDS = ("auto", "module", "usb", "none")
T = TypeVar("T")


class Group(StrEnum):
    OUTPUT = N_("Screen and sound")
    GAME = N_("The game")
    CAMERA = N_("The camera")
    BUTTON = N_("The button")
    PHONES = N_("Phones")


class Menu(Enum):
    """The kiosk's menus that list settings."""

    MORE = auto()
    SETTINGS = auto()
    DICE = auto()


@dataclass(frozen=True)
class Installed:
    """What this machine has to choose from."""

    dice_sets: tuple[str, ...] = ()
    voices: tuple[str, ...] = ()
    speakers: Mapping[str, str] = field(default_factory=dict)  # names by ALSA id


Choices = Callable[[Installed], Mapping[Any, str]]  # the name of each value


@dataclass(frozen=True)
class Setting:
    rule: Rule
    group: Group
    title: str  # this and `help` are translated when they are shown
    help: str = ""
    doc: str = ""  # for the manual and the sample file, where `help` is not enough
    menu: Menu | None = None  # the host's phone lists every setting
    choices: Choices | None = None
    choices_are_examples: bool = False  # a phone may type any other value
    is_heard: bool = False  # its list stays open, so that the host can listen to each choice
    has_lines: bool = False  # a phone's form takes one item to a line
    needs_restart: bool = False
    key: str = ""

    def get(self, settings: "Settings") -> Any:
        return getattr(settings, self.key)

    def set(self, settings: "Settings", value: Any) -> "Settings":
        return replace(settings, **{self.key: value})

    def offered(self, settings: "Settings", installed: Installed) -> dict[Any, str]:
        """The choices and the present value, which may be of something that is unplugged."""
        if self.choices is None:
            return {}
        present, offered = self.get(settings), dict(self.choices(installed))
        offered.setdefault(present, str(present).strip("()"))
        return offered


def setting(default: T, rule: Rule, group: Group, title: str, help: str = "", **more: Any) -> T:
    return field(default=default, metadata={"setting": Setting(rule, group, title, help, **more)})


def dice_set_title(name: str) -> str:
    titles = {
        "lcr": _("Letters"),
        "words": _("Words"),
        "wild": _("Letters with a wild"),
        "pips": _("Pips"),
    }
    return titles.get(name, name)


def _numbers(*values: int, unit: str) -> Choices:
    return lambda installed: {each: f"{each}{unit}" for each in values}


def _speakers(installed: Installed) -> dict[str, str]:
    return {"auto": _("Automatic"), **installed.speakers}


def _caller_levels(installed: Installed) -> dict[str, str]:
    return {"off": _("Off"), "turns": _("Turns only"), "full": _("Everything")}


def _voices(installed: Installed) -> dict[str, str]:
    names = {"auto": _("Automatic voice"), "espeak": _("Robot voice")}
    return names | {each: each for each in installed.voices}


def _languages(installed: Installed) -> dict[str, str]:
    return {each: languages.own_name(each) for each in languages.available()}


def _dice_sets(installed: Installed) -> dict[str, str]:
    return {name.lower(): dice_set_title(name) for name in installed.dice_sets}


def _usual_pips(installed: Installed) -> dict[tuple[int, ...], str]:
    usual = (4, 5, 6), (1, 2, 3), (5, 4, 6), (1, 5, 3), (1, 3, 2), (3, 4, 5)
    return {each: ", ".join(map(str, each)) for each in usual}


def _frequencies(installed: Installed) -> dict[int | None, str]:
    return {None: _("Automatic"), 50: "50", 60: "60"}


def _as_camera(value: Any) -> str:
    return text.lower() if (text := rules.as_text(value)).lower() in CAMERA_KINDS else text


_PIN = between(2, 27, "none")
_ABOUT_A_PIN = N_("A GPIO number from 2 to 27, or “none”.")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """One field for each key of `config.toml`."""

    mute: bool = setting(False, SWITCH, Group.OUTPUT, N_("Mute"), menu=Menu.SETTINGS)
    volume: int = setting(
        70,
        between(0, 100),
        Group.OUTPUT,
        N_("Volume"),
        N_("From 0 to 100."),
        doc="Of the sounds and the caller.",
        menu=Menu.SETTINGS,
        choices=_numbers(20, 40, 70, 100, unit="%"),
        choices_are_examples=True,
    )
    speaker: str = setting(
        "auto",
        rules.text('"auto", or a sound card, such as "Headphones"', 1, 64),
        Group.OUTPUT,
        N_("Sound output"),
        N_("A tune plays on the one that you choose."),
        doc='"auto" is the HDMI port that the screen is on.',
        menu=Menu.SETTINGS,
        choices=_speakers,
        is_heard=True,
    )
    caller: str = setting(
        "turns",
        one_of("off", "turns", "full"),
        Group.OUTPUT,
        N_("Caller"),
        N_("Says the turns and the rolls aloud."),
        menu=Menu.SETTINGS,
        choices=_caller_levels,
        is_heard=True,
    )
    voice: str = setting(
        "auto",
        rules.text('"auto", "espeak", or the name of a Piper voice', 1, 200),
        Group.OUTPUT,
        N_("Voice"),
        doc='"auto" is a Piper voice of the language, if there is one.',
        menu=Menu.SETTINGS,
        choices=_voices,
        is_heard=True,
    )
    reduced_motion: bool = setting(
        False,
        SWITCH,
        Group.OUTPUT,
        N_("Reduced motion"),
        N_("No tumbling dice, flying chips or confetti."),
        menu=Menu.SETTINGS,
    )
    flat: bool = setting(
        False,
        SWITCH,
        Group.OUTPUT,
        N_("Flat on the table"),
        N_("Each seat’s plate faces that seat."),
        doc="For a screen that lies on the table: each seat's plate faces that seat.",
        menu=Menu.SETTINGS,
    )
    rotation: int = setting(
        0,
        one_of(0, 90, 180, 270),
        Group.OUTPUT,
        N_("Rotation"),
        doc="Turns the picture clockwise.",
        menu=Menu.SETTINGS,
        choices=_numbers(0, 90, 180, 270, unit="°"),
    )
    language: str = setting(
        "en",
        Rule(
            'a language that there is a file for, such as "en", "es", "fr" or "de"',
            str,
            lambda code: languages.best_of([rules.as_text(code)]),
        ),
        Group.OUTPUT,
        N_("Language"),
        N_("Each phone follows its own browser."),
        menu=Menu.MORE,
        choices=_languages,
    )

    names: tuple[str, ...] = setting(
        (),
        Rule(
            f'up to 200 names of up to {LONGEST_NAME} letters, such as ["Ann", "Bo"]',
            rules.list_type(rules.text_type(1, LONGEST_NAME), 0, 200),
            rules.as_text,
            build=lambda names: tuple(dict.fromkeys(names)),
        ),
        Group.GAME,
        N_("Names to offer"),
        N_("One to a line, up to 200."),
        doc="Offered when guests sit down.",
        has_lines=True,
    )
    chips: int = setting(
        3,
        between(1, 20),
        Group.GAME,
        N_("Starting chips"),
        N_("From 1 to 20, from the next game on."),
        doc="Each player's starting chips.",
    )
    stake_cents: int = setting(
        0,
        between(0, 100_000),
        Group.GAME,
        N_("Stake"),
        N_("A chip’s worth in cents, from the next game on."),
        doc="A chip's worth. 0 plays without money.",
    )
    currency: str = setting(
        "$",
        replace(
            rules.text('an ISO code or a symbol, such as "EUR" or "$"', 0, 4), build=currency_code
        ),
        Group.GAME,
        N_("Currency"),
        N_("A code such as EUR, or a symbol of up to 4 characters."),
        doc='Of new games. "€" counts as "EUR"; "$", "¥" and "kr" stay symbols.',
    )
    pips: tuple[int, int, int] = setting(
        (4, 5, 6),
        Rule(
            "three different numbers from 1 to 6, such as [4, 5, 6]",
            rules.list_type(rules.number_type(int, 1, 6), 3, 3),
            rules.as_number,
            lambda pips: len(set(pips)) == 3,
        ),
        Group.GAME,
        N_("Pips for L, C, R"),
        N_("For ordinary dice, from the next game on."),
        doc="With ordinary dice, the pips that mean L, C and R.",
        menu=Menu.DICE,
        choices=_usual_pips,
        choices_are_examples=True,
    )
    swigs: int = setting(
        10,
        between(1, 50),
        Group.GAME,
        N_("Swigs a bottle"),
        N_("From 1 to 50, from the next game on."),
        doc="The swigs in a bottle.",
    )
    show_odds: bool = setting(
        False,
        SWITCH,
        Group.GAME,
        N_("Live odds"),
        N_("Each seat’s chance to win, and a chart after each game."),
        menu=Menu.SETTINGS,
    )
    adult_games: bool = setting(
        False,
        SWITCH,
        Group.GAME,
        N_("Adult games"),
        N_("Offers the games and options with drinking."),
        menu=Menu.SETTINGS,
    )
    child_lock: bool = setting(
        False,
        SWITCH,
        Group.GAME,
        N_("Child lock"),
        N_("Only rolls work. To open it, hold, and do what the screen says."),
        menu=Menu.SETTINGS,
    )

    dice: str = setting(
        "lcr",
        Rule('the name of a dice set, such as "lcr"', rules.text_type(1, 64), rules.as_word),
        Group.CAMERA,
        N_("Our dice"),
        doc='"lcr", "words", "wild", "pips", or a taught set.',
        menu=Menu.DICE,
        choices=_dice_sets,
    )
    cup: bool = setting(
        False,
        SWITCH,
        Group.CAMERA,
        N_("Dice cup"),
        N_("Scores dice as soon as they are uncovered, or set down."),
        menu=Menu.DICE,
    )
    camera: str = setting(
        "auto",
        Rule(
            '"auto", "module", "usb", "none", or a path that starts with /',
            rules.text_type(1, 1000),
            _as_camera,
            lambda text: text in CAMERA_KINDS or text.startswith("/"),
        ),
        Group.CAMERA,
        N_("Camera"),
        N_("“auto”, “module”, “usb”, “none” or a path."),
        doc="Pick a webcam from /dev/v4l/by-id/, since /dev/videoN numbers change.",
        needs_restart=True,
    )
    mains_hz: int | None = setting(
        None,
        one_of(50, 60, none="auto"),
        Group.CAMERA,
        N_("Mains frequency"),
        N_("Keeps lamps from flickering."),
        doc='Keeps lamp flicker out of the picture. "auto" goes by the time zone.',
        choices=_frequencies,
        needs_restart=True,
    )
    focus_cm: int | None = setting(
        None,
        between(10, 200, "auto"),
        Group.CAMERA,
        N_("Focus"),
        N_("From 10 to 200 centimetres, or “auto”."),
        doc='From a Camera Module 3\'s lens to the tray. "auto" focuses on the dice.',
        needs_restart=True,
    )
    region: Region = setting(
        Region(),
        Rule(
            "left, top, right and bottom from 0 to 1, such as [0.1, 0.1, 0.9, 0.9]",
            rules.list_type(rules.number_type(float, 0, 1), 4, 4),
            rules.as_number,
            lambda edges: edges[0] < edges[2] and edges[1] < edges[3],
            build=lambda edges: Region(*edges),
        ),
        Group.CAMERA,
        N_("The tray in the picture"),
        N_("Left, top, right and bottom, from 0 to 1."),
        doc="The tray. Nothing outside it is read, stored or sent.",
    )
    region_camera: str = setting(
        "",
        rules.text('a camera\'s name, or ""', 0, 1000),
        Group.CAMERA,
        N_("The camera that was set up"),
        N_("Others ignore the tray."),
        doc='The camera that the region is for. "" applies it to all.',
    )

    hold_seconds: float = setting(
        0.8,
        Rule("a number from 0.3 to 5", rules.number_type(float, 0.3, 5), rules.as_number),
        Group.BUTTON,
        N_("Length of a hold"),
        N_("From 0.3 to 5 seconds."),
        doc="How long a press must last to be a hold.",
        needs_restart=True,
    )
    button_pin: int | None = setting(
        17,
        _PIN,
        Group.BUTTON,
        N_("Main button"),
        _ABOUT_A_PIN,
        doc="The main button's GPIO (BCM) number, not its place on the header.",
        needs_restart=True,
    )
    undo_pin: int | None = setting(
        None,
        _PIN,
        Group.BUTTON,
        N_("Undo button"),
        _ABOUT_A_PIN,
        doc="A second button, which undoes.",
        needs_restart=True,
    )
    lamp_pin: int | None = setting(
        None,
        _PIN,
        Group.BUTTON,
        N_("Lamp"),
        _ABOUT_A_PIN,
        doc="A lamp that is lit when a press is wanted.",
        needs_restart=True,
    )
    gpio_chip: int | None = setting(
        None,
        between(0, 255, "auto"),
        Group.BUTTON,
        N_("GPIO chip"),
        N_("Its number, or “auto”."),
        doc='The N of /dev/gpiochipN. "auto" finds the chip by its label.',
        needs_restart=True,
    )

    phones: bool = setting(
        False,
        SWITCH,
        Group.PHONES,
        N_("Phones"),
        N_("Turning this off shuts this phone out too."),
        doc="Lets guests join on their phones. While it is off, no port is open.",
    )
    phones_port: int = setting(
        8080,
        between(1024, 65535),
        Group.PHONES,
        N_("Port"),
        N_("From 1024 to 65535. Everyone must scan again."),
        doc="The port in the link that guests open.",
    )

    @property
    def mains_frequency(self) -> int:
        return self.mains_hz or local_mains_hz()

    def region_for(self, camera: str) -> Region:
        """A region chosen for one camera's picture means nothing in another's."""
        return self.region if self.region_camera.lower() in ("", camera.lower()) else Region()

    def shared_pins(self) -> dict[str, str]:
        """The key of each setting whose pin is taken, with the key of the one that has it."""
        pins = {key: each.get(self) for key, each in SETTINGS.items() if each.rule is _PIN}
        users: dict[int, str] = {}
        return {
            key: users[pin]
            for key, pin in pins.items()
            if pin is not None and users.setdefault(pin, key) != key
        }


SETTINGS: dict[str, Setting] = {
    each.name: replace(each.metadata["setting"], key=each.name) for each in fields(Settings)
}
