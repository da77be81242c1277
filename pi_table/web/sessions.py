"""Tonight's link, and whose phone is whose. `phones.json` keeps them across restarts."""

import logging
import secrets
from pathlib import Path

import msgspec
from msgspec.structs import replace

from pi_table.clock import Clock, Timestamp, now
from pi_table.errors import PiTableError
from pi_table.files import decode_text, move, replace_file
from pi_table.game.catalogue import find_game
from pi_table.game.players import clean_name
from pi_table.game.state import Player
from pi_table.i18n import _

FORMAT = 1
FILE_NAME = "phones.json"
MOST_TONIGHT = 200  # phones that may join by one link
MOST_REMEMBERED = 1000
UNUSED_SECONDS = 12 * 3600  # after which a link ends, though nobody has ended the evening
_SAVE_USE_SECONDS = 600  # so that the file is not written at every roll
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since it may be typed
_SECRET_LENGTH = 10

_log = logging.getLogger(__name__)


class Session(msgspec.Struct, frozen=True, omit_defaults=True):
    guest: str = ""
    name: str = ""  # that it last joined under
    tonight: bool = False  # it has opened the present link
    is_host: bool = False
    added_seat: bool = False  # for its guest, rather than taking one that was there


class EarlierSeating(msgspec.Struct, frozen=True):
    """The next game's seats, which earlier releases kept here and not in the journal."""

    for_game: int
    players: tuple[Player, ...]
    game: str
    options: dict[str, int]

    def __post_init__(self) -> None:
        find_game(self.game)
        for player in self.players:
            clean_name(player.name)


class SavedSessions(msgspec.Struct, frozen=True):
    version: int = FORMAT
    secret: str = ""
    evening: int = 0  # that the secret is for
    clock: int = 0  # with `boot` and `uptime`, when it was last used
    boot: str = ""
    uptime: int | None = None
    phones: dict[str, Session] = {}  # by a hash of the cookie, the most recent last
    address: str = ""  # the kiosk's, at which they joined
    seating: EarlierSeating | None = None


class _Version(msgspec.Struct):
    version: int


class SessionStore:
    """With no folder, nothing touches the disk. Trouble with it only makes guests join again."""

    def __init__(self, folder: Path | None, clock: Clock = now) -> None:
        self._path = folder and folder / FILE_NAME  # None if nothing may be written
        self._clock = clock
        self.saved = self._written = self._load()

    @property
    def secret(self) -> str:
        return self.saved.secret

    @property
    def tonight(self) -> dict[str, Session]:
        return {key: each for key, each in self.saved.phones.items() if each.tonight}

    def get(self, phone: str) -> Session:
        return self.saved.phones.get(phone, Session())

    def phone_of(self, guest: str) -> str | None:
        return next(
            (key for key, each in self.tonight.items() if guest and each.guest == guest), None
        )

    def check_room_for(self, phone: str) -> None:
        if len(self.tonight.keys() - {phone}) >= MOST_TONIGHT:
            raise PiTableError(_("Too many phones have joined. The host can make a new code."))

    def put(self, phone: str, session: Session) -> None:
        """It is here tonight, and no other phone stands for its guest. Raises PiTableError."""
        self.check_room_for(phone)
        others = [
            (key, replace(each, guest="", name="") if each.guest == session.guest != "" else each)
            for key, each in self.saved.phones.items()
            if key != phone
        ]
        phones = {**dict(others[1 - MOST_REMEMBERED :]), phone: replace(session, tonight=True)}
        self._change(replace(self.saved, phones=phones))

    def link_has_ended(self, evening: int) -> bool:
        return not self.secret or self.saved.evening != evening or self._idle() > UNUSED_SECONDS

    def new_link(self, evening: int) -> None:
        """Phones are still known by their guests, but hold no seat and no rights."""
        known = self.saved.phones.items()
        phones = {key: Session(each.guest, each.name) for key, each in known if each.guest}
        secret = "".join(secrets.choice(_LETTERS) for __ in range(_SECRET_LENGTH))
        self._change(replace(self.saved, secret=secret, evening=evening, phones=phones))

    def note_address(self, address: str) -> None:
        """At a new address a phone looks like another, so its guest must be free to claim again."""
        if address != self.saved.address:
            phones = self.saved.phones
            if self.saved.address:
                phones = {key: replace(each, tonight=False) for key, each in phones.items()}
            self.saved = replace(self.saved, address=address, phones=phones)

    def note_use(self) -> None:
        if self._clock().boot != self.saved.boot or self._idle() > _SAVE_USE_SECONDS:
            self._change(self.saved)

    def take_earlier_seating(self) -> EarlierSeating | None:
        if seating := self.saved.seating:
            self.saved = replace(self.saved, seating=None)
        return seating

    def write(self) -> None:
        """For another thread. It does nothing if nothing has changed."""
        if self._path and (saved := self.saved) is not self._written:
            self._written = saved
            try:
                replace_file(self._path, msgspec.json.encode(saved))
            except OSError as error:
                _log.warning("Phones will not be remembered: %s", error)

    def _idle(self) -> int:
        saved = self.saved
        return self._clock().seconds_since(Timestamp(saved.clock, saved.boot, saved.uptime))

    def _change(self, saved: SavedSessions) -> None:
        now = self._clock()
        self.saved = replace(saved, clock=now.unix, boot=now.boot, uptime=now.uptime)

    def _load(self) -> SavedSessions:
        try:
            if self._path:
                return self._read(self._path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._path = None
            _log.warning("Phones will not be remembered: %s", error)
        return SavedSessions()

    def _read(self, path: Path) -> SavedSessions:
        text = decode_text(path.read_bytes())
        try:
            if msgspec.json.decode(text, type=_Version).version <= FORMAT:
                return msgspec.json.decode(text, type=SavedSessions)
            self._path = None
            _log.warning("Phones will not be remembered: %s is from a newer pi-table.", path)
        except (msgspec.DecodeError, PiTableError, RecursionError, ValueError):
            move(path, aside := path.with_name("phones-damaged.json"))
            _log.warning("Phones must join again. Their damaged list is in %s.", aside)
        return SavedSessions()
