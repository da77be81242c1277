"""Chips, swigs, debts, chances and dates, in words."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from pi_table.game.base import Tokens
from pi_table.game.players import SOLO
from pi_table.game.state import Player
from pi_table.i18n import _, languages, ngettext
from pi_table.i18n.money import balances, money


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


def paid(payer: str, payee: str, forgiven: bool = False) -> str:
    if forgiven:
        return _("{payee} forgave {payer}", payer=payer, payee=payee)
    return _("{payer} paid {payee}", payer=payer, payee=payee)


def final_figure(name: str, net: Mapping[str, int]) -> str:
    """`net` has what they are owed in each currency, or owe if it is negative."""
    amount = balances({each: abs(cents) for each, cents in net.items()}, signed=False)
    if not net:
        return _("Nothing to settle for {name}", name=name)
    if min(net.values()) < 0 < max(net.values()):
        return f"{name}: {balances(net)}"
    if max(net.values()) < 0:
        if is_solo_player(name):
            return _("You owe {amount}", amount=amount)
        return _("{name} owes {amount}", name=name, amount=amount)
    if is_solo_player(name):
        return _("You are owed {amount}", amount=amount)
    return _("{name} is owed {amount}", name=name, amount=amount)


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


def short_date(when: datetime) -> str:
    """Such as "Tue 29 Dec", with the year if it is not this one."""
    from babel.dates import format_date

    pattern = "EEE d MMM" if when.year == datetime.now(UTC).year else "EEE d MMM y"
    return format_date(when, pattern, languages.locale_of(languages.current()))
