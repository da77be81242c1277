"""`phones.json`: tonight's link, whose phone is whose, and the seats of the next game."""

import logging
from pathlib import Path

import msgspec

from pi_table.clock import Timestamp
from pi_table.errors import PiTableError
from pi_table.files import decode_text, move, replace_file
from pi_table.game.catalogue import find_game
from pi_table.game.players import clean_name
from pi_table.game.state import Player

FORMAT = 1
FILE_NAME = "phones.json"

_log = logging.getLogger(__name__)


class Phone(msgspec.Struct, frozen=True, omit_defaults=True):
    guest: str = ""
    name: str = ""  # that it last joined under
    tonight: bool = False  # it has opened the present link
    is_host: bool = False


class Seating(msgspec.Struct, frozen=True):
    """Kept so that those who have joined still have their seats after a restart."""

    for_game: int
    players: tuple[Player, ...]
    game: str
    options: dict[str, int]

    def __post_init__(self) -> None:
        find_game(self.game)
        for player in self.players:
            clean_name(player.name)


class Register(msgspec.Struct, frozen=True):
    version: int = FORMAT
    secret: str = ""
    evening: int = 0  # that the secret is for
    clock: int = 0  # when it was last used
    phones: dict[str, Phone] = {}  # by a hash of the cookie, the most recent last
    seating: Seating | None = None
    boot: str = ""  # with `uptime`, the rest of that time
    uptime: int | None = None

    @property
    def used_at(self) -> Timestamp:
        return Timestamp(self.clock, self.boot, self.uptime)


class _Version(msgspec.Struct):
    version: int


class PhoneFile:
    """With no folder, nothing touches the disk. Trouble with it only makes guests join again."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder and folder / FILE_NAME  # None if nothing may be written

    def load(self) -> Register:
        if not (path := self._path):
            return Register()
        try:
            return self._read(path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._path = None
            _log.warning("Phones will not be remembered: %s", error)
        return Register()

    def save(self, register: Register) -> None:
        try:
            if self._path:
                replace_file(self._path, msgspec.json.encode(register))
        except OSError as error:
            _log.warning("Phones will not be remembered: %s", error)

    def _read(self, path: Path) -> Register:
        text = decode_text(path.read_bytes())
        try:
            if msgspec.json.decode(text, type=_Version).version <= FORMAT:
                return msgspec.json.decode(text, type=Register)
            self._path = None
            _log.warning("Phones will not be remembered: %s is from a newer pi-table.", path)
        except (msgspec.DecodeError, PiTableError, RecursionError, ValueError):
            move(path, aside := path.with_name("phones-damaged.json"))
            _log.warning("Phones must join again. Their damaged list is in %s.", aside)
        return Register()
