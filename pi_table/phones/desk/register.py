"""Changes to the register: a new link each evening, and whose phone is whose."""

import secrets

from msgspec.structs import replace

from pi_table.clock import Timestamp
from pi_table.errors import PiTableError
from pi_table.i18n import _
from pi_table.storage.phone_file import Phone, Register
from pi_table.table.state import TableState

MOST_TONIGHT = 200  # phones that may join by one link
MOST_REMEMBERED = 1000
UNUSED_SECONDS = 12 * 3600  # after which a link ends, though nobody has ended the evening
_NOTED_SECONDS = 600
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since it may be typed
_SECRET_LENGTH = 10


def evening_now(table: TableState) -> int:
    return table.match.started.evening + table.match.ended_evening if table.match else 1


def has_lapsed(register: Register, table: TableState, now: Timestamp) -> bool:
    is_tonights = register.secret and register.evening == evening_now(table)
    return not is_tonights or now.seconds_since(register.used_at) > UNUSED_SECONDS


def with_new_link(register: Register, table: TableState) -> Register:
    """Phones are still known by their guests, but hold no seat and no rights."""
    phones = {key: Phone(each.guest, each.name) for key, each in register.phones.items()}
    return replace(
        register,
        secret="".join(secrets.choice(_LETTERS) for __ in range(_SECRET_LENGTH)),
        evening=evening_now(table),
        phones={key: each for key, each in phones.items() if each.guest},
    )


def used(register: Register, now: Timestamp) -> Register:
    return replace(register, clock=now.unix, boot=now.boot, uptime=now.uptime)


def use_is_noted(register: Register, now: Timestamp) -> bool:
    """Recently enough, so that the file need not be written at every roll."""
    return now.boot == register.boot and now.seconds_since(register.used_at) < _NOTED_SECONDS


def with_phone(register: Register, key: str, phone: Phone) -> Register:
    """It is here tonight, and no other phone stands for its guest."""
    others = {each: known for each, known in register.phones.items() if each != key}
    if sum(each.tonight for each in others.values()) >= MOST_TONIGHT:
        raise PiTableError(_("Too many phones have joined. The host can make a new code."))
    for each, known in others.items():
        if known.guest and known.guest == phone.guest:
            others[each] = replace(known, guest="", name="")
    kept = list(others.items())[1 - MOST_REMEMBERED :]
    return replace(register, phones={**dict(kept), key: replace(phone, tonight=True)})


def holder_of(register: Register, guest: str) -> str | None:
    """The phone that stands for this guest tonight."""
    here = (key for key, each in register.phones.items() if each.tonight and each.guest == guest)
    return next(here, None) if guest else None
