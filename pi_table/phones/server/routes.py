"""Every route lies beneath the link's secret. They are internal, and may change."""

import asyncio
import io
import secrets
import sys
from pathlib import Path

import font_fredoka_one
import msgspec
from aiohttp import web

from pi_table.camera.messages import Preview
from pi_table.i18n import _
from pi_table.phones import messages as m
from pi_table.phones.server import guards
from pi_table.phones.server.exchange import Exchange
from pi_table.phones.server.guards import RefusedError, phone_of
from pi_table.phones.server.streams import Streams
from pi_table.phones.server.words import page_words
from pi_table.storage.pictures import load_picture

PAGE = Path(__file__).parents[1] / "page"
COOKIE_SECONDS = 400 * 24 * 3600  # as long as browsers allow
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".ttf": "font/ttf"}
_HISTORY = "from pi_table.cli.main import main; main()", "history", "--csv"


def application(exchange: Exchange, folder: Path | None) -> web.Application:
    routes = _Routes(exchange, folder)
    app = web.Application(
        middlewares=[guards.guard(exchange)], client_max_size=guards.MOST_BODY_BYTES
    )
    app.on_response_prepare.append(guards.add_headers)
    app.add_routes(
        [
            web.get("/{secret}", routes.typed_link),
            web.get("/{secret}/", routes.page),
            web.get("/{secret}/words", routes.words),
            web.get("/{secret}/views", Streams(exchange).serve, allow_head=False),
            web.post("/{secret}/do", routes.do),
            web.get("/{secret}/picture/{panel}", routes.picture),
            web.get("/{secret}/history.csv", routes.history),
            web.get("/{secret}/{file}", routes.file),
        ]
    )
    return app


class _Routes:
    def __init__(self, exchange: Exchange, folder: Path | None) -> None:
        self._exchange, self._folder = exchange, folder
        self._files = {each.name: each for each in PAGE.iterdir() if each.suffix in _TYPES}
        self._files["font.ttf"] = Path(font_fredoka_one.FredokaOne)
        self._exporting = asyncio.Lock()

    async def typed_link(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._exchange.bulletin.secret}/")

    async def page(self, request: web.Request) -> web.Response:
        response = web.Response(body=(PAGE / "index.html").read_bytes(), content_type="text/html")
        cookie = guards.cookie_of(request) or secrets.token_urlsafe(24)
        # Lax, or a link opened from the camera app would seem to come from a new phone.
        response.set_cookie(
            guards.COOKIE, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
        )
        return response

    async def file(self, request: web.Request) -> web.Response:
        if not (path := self._files.get(request.match_info["file"])):
            raise web.HTTPNotFound
        return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix])

    async def words(self, request: web.Request) -> web.Response:
        return web.json_response(page_words())

    async def do(self, request: web.Request) -> web.Response:
        async with asyncio.timeout(guards.IDLE_SECONDS):
            body = await request.read()
        try:
            wish: m.Request = msgspec.json.Decoder(m.Request).decode(body)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            raise RefusedError(400, _("That was not understood. Reload the page.")) from None
        if not (isinstance(wish, m.Choose) or self._is_host(request)):
            guards.hold_to(guards.CHANGE_RATE, phone_of(request))
        reply = await self._call(request, wish)
        if reply.refusal:
            raise RefusedError(428 if reply.is_question else 409, reply.refusal)
        return web.Response(text=reply.tab)

    async def picture(self, request: web.Request) -> web.Response:
        self._require_host(request)
        picture = (await self._call(request, m.Look(request.match_info["panel"]))).picture
        if isinstance(picture, Preview):
            picture = _as_jpeg(picture)
        elif isinstance(picture, str):
            tray = self._exchange.bulletin.kiosk.settings.region
            picture = load_picture(self._folder, picture, tray) if self._folder else None
        if not picture:
            raise web.HTTPNotFound
        return web.Response(body=picture, content_type="image/jpeg")

    async def history(self, request: web.Request) -> web.Response:
        """By the command itself, since a long history takes a minute."""
        self._require_host(request)
        if self._folder is None:
            raise RefusedError(409, _("No games are saved here."))
        if self._exporting.locked():
            raise RefusedError(429, _("Too much at once. Wait a moment."))
        async with self._exporting:
            pipe = asyncio.subprocess.PIPE
            command = await asyncio.create_subprocess_exec(
                sys.executable, "-c", *_HISTORY, stdout=pipe, stderr=pipe
            )
            table, complaint = await command.communicate()
        if command.returncode:
            raise RefusedError(500, complaint.decode(errors="replace")[-300:])
        return web.Response(body=table, content_type="text/csv", charset="utf-8")

    def _is_host(self, request: web.Request) -> bool:
        return self._exchange.views.caller(phone_of(request)).phone.is_host

    def _require_host(self, request: web.Request) -> None:
        if not self._is_host(request):
            raise RefusedError(403, _("Only the host can do that."))

    async def _call(self, request: web.Request, wish: m.Request | m.Look) -> m.Reply:
        secret = request.match_info["secret"].lower()
        return await self._exchange.call(secret, phone_of(request), wish)


def _as_jpeg(preview: Preview) -> bytes:
    from PIL import Image  # only a host who aims the camera needs it

    file = io.BytesIO()
    Image.frombytes("RGB", preview.size, preview.pixels).save(file, "JPEG", quality=80)
    return file.getvalue()
