"""Sums of money. A currency is an ISO code, or else a symbol. Babel loads on first use."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

from pi_table.i18n import languages

# Any other symbol, such as $, ¥ or kr, stands for several currencies, and so stays a symbol.
_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₪": "ILS", "₫": "VND", "₴": "UAH"}
_CODES |= {"₺": "TRY", "₽": "RUB", "₱": "PHP", "₦": "NGN", "฿": "THB", "zł": "PLN", "Kč": "CZK"}
_WITHOUT_COINS = ("¥", "￥", "円")


def currency_code(typed: str) -> str:
    """The same currency is always stored in the same way."""
    return typed.upper() if _is_code(typed.upper()) else _CODES.get(typed, typed)


def smallest_coin(currency: str) -> int:
    """In cents, which are always hundredths of the main unit."""
    if not _is_code(currency):
        return 100 if currency in _WITHOUT_COINS else 1
    from babel.numbers import get_currency_precision

    return 1 if get_currency_precision(currency) else 100


def money(cents: int, currency: str = "", signed: bool = False) -> str:
    """Such as "$21" or "-$0.50". With `signed`, a gain has a plus."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    return sign + _amount(abs(cents), currency, languages.current())


def balances(by_currency: Mapping[str, int], signed: bool = True) -> str:
    """Side by side, since they cannot be added up."""
    return " ".join(money(cents, each, signed) for each, cents in sorted(by_currency.items()))


def _is_code(text: str) -> bool:
    if not re.fullmatch("[A-Z]{3}", text):
        return False
    from babel.numbers import is_currency

    return is_currency(text)


@lru_cache(maxsize=256)
def _amount(cents: int, currency: str, language: str) -> str:
    from babel import numbers

    locale = languages.locale_of(language)
    symbol = numbers.get_currency_symbol(currency, locale) if _is_code(currency) else currency
    # § holds the symbol's place, since Babel takes only codes.
    pattern = locale.currency_formats["standard"].pattern.split(";")[0].replace("¤", "§")
    pattern = pattern if cents % 100 else pattern.replace(".00", "")
    text = numbers.format_decimal(Decimal(cents) / 100, pattern, locale)
    if symbol[-1:].isalpha() or symbol.endswith("."):
        text = re.sub(r"§(?=\d)", "§\xa0", text)
    return text.replace("§", symbol).strip()
