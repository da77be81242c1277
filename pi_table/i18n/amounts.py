"""Chips, swigs, money and dates, in words."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from pi_table.game.base import Tokens
from pi_table.game.players import SOLO
from pi_table.game.state import Player
from pi_table.i18n import _, languages, ngettext


def money(cents: int, currency: str = "", signed: bool = False) -> str:
    """Such as "$21" or "-$0.50". With `signed`, a gain has a plus."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    if (language := languages.current()) == languages.ENGLISH:  # Babel is slow to load
        return f"{sign}{currency}{whole}" + (f".{part:02}" if part else "")
    return sign + _local_amount(abs(cents), language).replace("§", currency).strip()


@lru_cache(maxsize=256)
def _local_amount(cents: int, language: str) -> str:
    """With § where the currency goes, since Babel wants a code and the host gives a sign."""
    from babel import Locale, UnknownLocaleError, numbers

    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        locale = Locale(languages.ENGLISH)
    pattern = locale.currency_formats["standard"].pattern.split(";")[0].replace("¤", "§")
    pattern = pattern if cents % 100 else pattern.replace(".00", "")
    return numbers.format_decimal(Decimal(cents) / 100, pattern, locale)


def percent(chance: float) -> str:
    """Never 0 or 100, while the game is on."""
    number = "<1" if chance < 0.005 else round(100 * min(chance, 0.99))
    return _("{number}%", number=number)


def held(tokens: Tokens, count: int) -> str:
    if tokens.look == "chips":
        return ngettext("{count} chip", "{count} chips", count)
    return ngettext("{count} swig", "{count} swigs", count)


def pays(payer: str, payee: str) -> str:
    if is_solo_player(payer):
        return _("You pay {payee}", payee=payee)
    return _("{payer} pays {payee}", payer=payer, payee=payee)


def paid(payer: str, payee: str) -> str:
    return _("{payer} paid {payee}", payer=payer, payee=payee)


def balance(name: str, cents: int, currency: str) -> str:
    amount = money(abs(cents), currency)
    if not cents:
        return _("Nothing to settle for {name}", name=name)
    if is_solo_player(name) and cents < 0:
        return _("You owe {amount}", amount=amount)
    if is_solo_player(name):
        return _("You are owed {amount}", amount=amount)
    if cents < 0:
        return _("{name} owes {amount}", name=name, amount=amount)
    return _("{name} is owed {amount}", name=name, amount=amount)


def hands_over(giver: str | None, taker: str | None, count: int) -> str:
    """Chips that must be moved. None is the pot."""
    if giver is None:
        if is_solo_player(taker):
            return _("You take {count} from the pot", count=count)
        return _("{name} takes {count} from the pot", name=taker, count=count)
    taker = taker or _("the pot")
    if is_solo_player(giver):
        return _("You give {taker} {count}", taker=taker, count=count)
    return _("{giver} gives {taker} {count}", giver=giver, taker=taker, count=count)


def wins(name: str, cents: int, currency: str) -> str:
    """What follows the winner's name plate."""
    amount = money(cents, currency)
    if is_solo_player(name):
        return _("win {amount}!", amount=amount) if cents else _("win!")
    return _("wins {amount}!", amount=amount) if cents else _("wins!")


def is_solo_player(name: str | None) -> bool:
    """That seat is spoken to, not of."""
    return name in (SOLO[0].name, _("You"))


def solo() -> tuple[Player, ...]:
    return (replace(SOLO[0], name=_("You")), *SOLO[1:])


def local_time(clock: int) -> datetime | None:
    """None if the kiosk's clock showed no possible date."""
    try:
        return datetime.fromtimestamp(clock, UTC).astimezone()
    except (OverflowError, OSError, ValueError):
        return None
