"""What every request must pass. Nothing is ever granted by a phone's address."""

import hashlib
import logging
import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakSet

from aiohttp import web
from aiohttp.typedefs import Handler
from aiolimiter import AsyncLimiter

from pi_table.i18n import _, languages
from pi_table.runtime.network import local_name
from pi_table.web.documents import STYLE_HASH

if TYPE_CHECKING:  # Bookworm's aiohttp has no name for it
    from aiohttp.typedefs import Middleware

MOST_BODY_BYTES = 64 * 1024
MOST_HEADER_BYTES = 64 * 1024  # a phone also sends the cookies of other services on this machine
IDLE_SECONDS = 5.0  # for a request's headers to arrive, and again for its body
COOKIE = "phone"
UPLOAD_ROUTE = "upload"
_OUR_COOKIE = re.compile(rf"(?:^|;)\s*{COOKIE}=([A-Za-z0-9_-]+)\s*(?:;|$)")
_PLAIN_NAME = re.sub(r"[^a-z0-9.-]", "-", local_name())
HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{STYLE_HASH}'; "
        f"img-src 'self' http://{_PLAIN_NAME}:*; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
ACTIVE_CONNECTIONS: WeakSet[object] = WeakSet()  # those that have sent a request

_log = logging.getLogger(__name__)


class RefusedError(Exception):
    def __init__(self, status: int, words: str) -> None:
        super().__init__(words)
        self.status = status


@dataclass(frozen=True)
class Rate:
    per_second: float
    burst: int


PHONE_RATE = Rate(10, 60)
CHANGE_RATE = Rate(0.2, 10)  # for what a guest asks outside their turn, which may write to the disk
ENDED_LINK_RATE = Rate(2, 100)  # for all phones together, since these need no secret
ADDRESS_RATE = Rate(200, 2000)  # behind a travel router, all the phones have one address


@lru_cache(maxsize=4096)
def _limiter(who: str | None, rate: Rate) -> AsyncLimiter:
    return AsyncLimiter(rate.burst, rate.burst / rate.per_second)


async def limit(rate: Rate, who: str | None) -> None:
    if not (limiter := _limiter(who, rate)).has_capacity():
        raise RefusedError(429, _("Too much at once. Wait a moment."))
    await limiter.acquire()


def cookie_of(request: web.Request) -> str | None:
    """Other services on this machine share its cookies, and aiohttp gives up at one with JSON."""
    found = _OUR_COOKIE.search(";".join(request.headers.getall("Cookie", ())))
    return found[1] if found else None


def phone_of(request: web.Request) -> str:
    """Only a hash is passed on and stored, so a copy of the folder lets nobody in."""
    if not (cookie := cookie_of(request)):
        raise RefusedError(401, _("This page needs cookies. Allow them, and reload it."))
    return hashlib.sha256(cookie.encode()).hexdigest()[:32]


def guard(
    secret: Callable[[], str],
    refuse: Callable[[web.Request, RefusedError], Awaitable[web.Response]],
) -> "Middleware":
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        ACTIVE_CONNECTIONS.add(request.transport or request)
        with languages.speaking(_language_of(request)):
            return await answer(request, handler)

    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            await _check(request, secret())
            return await handler(request)
        except RefusedError as refusal:
            return await refuse(request, refusal)
        except web.HTTPRequestEntityTooLarge:
            return web.Response(status=413, text=_("That is too long."))
        except TimeoutError:
            return web.Response(status=503, text=_("The kiosk is busy. Try again in a moment."))
        except (web.HTTPException, ConnectionError):
            raise
        except Exception:
            _log.exception("A phone's request failed.")
            raise

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)


def _language_of(request: web.Request) -> str:
    """Browsers list their languages best first. If we have none of them, it is the kiosk's."""
    wanted = request.headers.get("Accept-Language", "").split(",")[:20]
    return languages.best_of(each.partition(";")[0] for each in wanted) or languages.current()


async def _check(request: web.Request, secret: str) -> None:
    await limit(ADDRESS_RATE, request.remote)
    host = request.headers.get("Host", "").lower()
    if host.rsplit(":", 1)[0] not in _own_names(request):
        raise RefusedError(421, _("Open the address that the kiosk’s screen shows."))
    given = request.path.split("/")[1].lower() if "/" in request.path else ""
    if not secrets.compare_digest(given.encode(errors="replace"), secret.encode()):
        raise RefusedError(404, _("Scan the code on the kiosk’s screen to join."))
    if cookie_of(request):
        await limit(PHONE_RATE, phone_of(request))
    if request.method == "POST":
        is_our_page = request.headers.get("Origin", "").lower() == f"http://{host}"
        is_upload = request.match_info.route.name == UPLOAD_ROUTE  # which has a limit of its own
        kind = "application/zip" if is_upload else "application/json"
        if not is_our_page or request.content_type != kind:
            raise RefusedError(403, _("Only the kiosk’s own page can do that."))
        if not is_upload and (request.content_length or 0) > MOST_BODY_BYTES:
            raise RefusedError(413, _("That is too long."))


def _own_names(request: web.Request) -> tuple[str, ...]:
    """A page from elsewhere can point its own name at this machine, but must still use it."""
    ours = request.transport and request.transport.get_extra_info("sockname")
    return (*(ours or ())[:1], local_name())
