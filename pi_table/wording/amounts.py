"""Chips, swigs and money, in words."""

from pi_table.game.base import Tokens
from pi_table.game.players import SOLO
from pi_table.wording import say, say_count


def money(cents: int, currency: str = "", signed: bool = False) -> str:
    """Such as "$21" or "-$0.50". With `signed`, a gain has a plus."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    return f"{sign}{currency}{whole}" + (f".{part:02}" if part else "")


def percent(chance: float) -> str:
    """Never 0 or 100, while the game is on."""
    return "<1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"


def held(tokens: Tokens, count: int) -> str:
    if tokens.look == "chips":
        return say_count("{count} chip", "{count} chips", count)
    return say_count("{count} swig", "{count} swigs", count)


def pays(payer: str, payee: str) -> str:
    if _is_solo_player(payer):
        return say("You pay {payee}", payee=payee)
    return say("{payer} pays {payee}", payer=payer, payee=payee)


def paid(payer: str, payee: str) -> str:
    return say("{payer} paid {payee}", payer=payer, payee=payee)


def balance(name: str, cents: int, currency: str) -> str:
    amount = money(abs(cents), currency)
    if not cents:
        return say("Nothing to settle for {name}", name=name)
    if _is_solo_player(name) and cents < 0:
        return say("You owe {amount}", amount=amount)
    if _is_solo_player(name):
        return say("You are owed {amount}", amount=amount)
    if cents < 0:
        return say("{name} owes {amount}", name=name, amount=amount)
    return say("{name} is owed {amount}", name=name, amount=amount)


def hands_over(giver: str | None, taker: str | None, count: int) -> str:
    """Chips that must be moved. None is the pot."""
    if giver is None:
        if _is_solo_player(taker):
            return say("You take {count} from the pot", count=count)
        return say("{name} takes {count} from the pot", name=taker, count=count)
    taker = taker or say("the pot")
    if _is_solo_player(giver):
        return say("You give {taker} {count}", taker=taker, count=count)
    return say("{giver} gives {taker} {count}", giver=giver, taker=taker, count=count)


def wins(name: str, cents: int, currency: str) -> str:
    """What follows the winner's name plate."""
    amount = money(cents, currency)
    if _is_solo_player(name):
        return say("win {amount}!", amount=amount) if cents else say("win!")
    return say("wins {amount}!", amount=amount) if cents else say("wins!")


def _is_solo_player(name: str | None) -> bool:
    """That seat is spoken to, not of."""
    return name == SOLO[0].name
