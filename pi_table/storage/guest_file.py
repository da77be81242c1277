"""`guests.json`: what each guest is called now. Games and money are in the journal, by guest id."""

import logging
from pathlib import Path

import msgspec

from pi_table.errors import PiTableError
from pi_table.files import decode_text, move, numbered, replace_file
from pi_table.game.players import clean_name
from pi_table.i18n import _

FORMAT = 1
FILE_NAME = "guests.json"

_log = logging.getLogger(__name__)


class Guest(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    hidden: bool = False
    other_ids: tuple[str, ...] = ()  # of nameless seats that turned out to be this guest
    say_as: str = ""  # a spelling that the caller says properly

    def __post_init__(self) -> None:
        clean_name(self.name)


class _Version(msgspec.Struct):
    version: int


class _Contents(_Version):
    guests: tuple[Guest, ...]  # the most recent first


class GuestFile:
    """With no folder, nothing touches the disk. Trouble with the file never stops play."""

    def __init__(self, folder: Path | None) -> None:
        self.guests: tuple[Guest, ...] | None = None  # None if there is no list yet
        self.warning: str | None = None
        self._path = folder and folder / FILE_NAME  # None if nothing may be written
        self._is_read = self._is_damaged = self._is_unsaved = False
        self._try_to_read()

    def save(self, guests: tuple[Guest, ...]) -> tuple[Guest, ...]:
        """Gives them back, joined by those of a file that could not be read until now.

        It does nothing if they are saved already, so call it often to try again after trouble.
        """
        if not self._is_read:
            self.guests = None
            self._try_to_read()
            saved: tuple[Guest, ...] = self.guests or ()
            known = {each.id for each in saved}
            guests = (*(each for each in guests if each.id not in known), *saved)
        self._is_unsaved |= guests != (self.guests or ())
        self.guests = guests
        if self._path and self._is_read and self._is_unsaved:
            self._try_to_write(self._path, guests)
        return guests

    def _try_to_read(self) -> None:
        self._is_read, self.warning = True, None
        try:
            if self._path:
                self._load(self._path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._is_read, self.warning = False, _not_saving(error)
        except (msgspec.DecodeError, PiTableError, RecursionError, ValueError):
            self._is_damaged = True
            self.warning = _("The list of guests is damaged. Their games and money are safe.")

    def _try_to_write(self, path: Path, guests: tuple[Guest, ...]) -> None:
        try:
            if self._is_damaged:
                self._set_aside(path)
            contents = msgspec.json.encode(_Contents(FORMAT, guests))
            replace_file(path, msgspec.json.format(contents))
        except OSError as error:
            self.warning = _not_saving(error)
        else:
            self._is_unsaved, self.warning = False, None

    def _load(self, path: Path) -> None:
        text = decode_text(path.read_bytes())
        if msgspec.json.decode(text, type=_Version).version > FORMAT:
            self._path = None
            self.warning = _("Names are not being saved: the saved ones are from a newer pi-table.")
        else:
            self.guests = msgspec.json.decode(text, type=_Contents).guests

    def _set_aside(self, path: Path) -> None:
        move(path, aside := numbered(path.parent, "guests-damaged-{}.json"))
        self._is_damaged = False
        _log.warning("The damaged list of guests is in %s.", aside)


def _not_saving(error: OSError) -> str:
    return _("Names are not being saved: {reason}.", reason=error.strerror)
