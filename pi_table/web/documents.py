"""The HTML pages, with the few words that must be readable when no script runs."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

from pi_table.i18n import _, languages

PAGE = Path(__file__).parent / "page"

# Inline, since every file lies beneath the link's secret.
_REFUSAL_STYLE = (
    "body{max-width:28rem;margin:auto;padding:24px;background:#0f131c;color:#fff8e8;"
    "font:1.25rem/1.35 system-ui,sans-serif;word-break:break-word}"
    "h1{font-size:1.8rem}h2,li{color:#ffcb52}"
)
STYLE_HASH = base64.b64encode(hashlib.sha256(_REFUSAL_STYLE.encode()).digest()).decode()


def main_page() -> str:
    too_old = _(
        "This browser is too old, or has JavaScript turned off. Update it, or ask the host to "
        "add your seat at the kiosk."
    )
    return _filled("index.html", too_old=escape(too_old))


def refusal_page(why: str, owing: Iterable[str], has_ended: bool) -> str:
    title = _("This link has ended") if has_ended else _("Left, Center, Right")
    heading, debts = escape(_("Still owed")), "".join(f"<li>{escape(line)}</li>" for line in owing)
    return _filled(
        "refusal.html",
        style=_REFUSAL_STYLE,
        title=escape(title),
        why=escape(why),
        owing=debts and f"<h2>{heading}</h2><ul>{debts}</ul>",
    )


def _filled(name: str, **html: str) -> str:
    template = Template((PAGE / name).read_text(encoding="utf-8"))
    return template.substitute(html, language=languages.current().replace("_", "-"))
