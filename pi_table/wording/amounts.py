"""Chips, swigs and money, in words."""

from pi_table.game.base import Tokens
from pi_table.game.players import SOLO
from pi_table.wording import say, say_count


def money(cents: int, currency: str = "", signed: bool = False) -> str:
    """Such as "$21" or "-$0.50". With `signed`, a gain has a plus."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    return f"{sign}{currency}{whole}" + (f".{part:02}" if part else "")


def held(tokens: Tokens, count: int) -> str:
    if tokens.look == "chips":
        return say_count("{count} chip", "{count} chips", count)
    return say_count("{count} swig", "{count} swigs", count)


def pays(payer: str, payee: str) -> str:
    if _is_solo_player(payer):
        return say("You pay {payee}", payee=payee)
    return say("{payer} pays {payee}", payer=payer, payee=payee)


def wins(name: str, cents: int, currency: str) -> str:
    """What follows the winner's name plate."""
    amount = money(cents, currency)
    if _is_solo_player(name):
        return say("win {amount}!", amount=amount) if cents else say("win!")
    return say("wins {amount}!", amount=amount) if cents else say("wins!")


def _is_solo_player(name: str) -> bool:
    """That seat is spoken to, not of."""
    return name == SOLO[0].name
