"""The web server, in a process of its own so that no phone can hold up a frame.

Every route lies beneath the link's secret. They are internal, and may change.
"""

import asyncio
import io
import logging
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import font_fredoka_one
import msgspec
from aiohttp import web

from pi_table.i18n import _
from pi_table.web import documents, guards, transfers
from pi_table.web import messages as m
from pi_table.web.guards import RefusedError, phone_of
from pi_table.web.streams import KioskClient, ViewStreams
from pi_table.web.words import page_words
from pi_table.worker import Parent

COOKIE_SECONDS = 400 * 24 * 3600  # as long as browsers allow
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".ttf": "font/ttf"}


def serve(parent: Parent, listener: socket.socket, has_history: bool) -> None:
    # aiohttp logs a traceback for each garbled request, with which anyone could fill the disk.
    logging.getLogger("aiohttp.server").disabled = True
    asyncio.run(_serve(parent, listener, has_history))


async def _serve(parent: Parent, listener: socket.socket, has_history: bool) -> None:
    kiosk = KioskClient(parent)
    await kiosk.has_update.wait()
    runner = web.AppRunner(
        _application(kiosk, has_history),
        access_log=None,
        keepalive_timeout=30,
        max_field_size=guards.MOST_HEADER_BYTES,
    )
    await runner.setup()
    await web.SockSite(runner, listener, backlog=256).start()
    assert runner.server
    await asyncio.gather(_close_silent_connections(runner.server), kiosk.watch())


async def _close_silent_connections(server: web.Server) -> None:
    """aiohttp would wait for ever for a connection's first request."""
    before: set[web.RequestHandler] = set()
    while True:
        await asyncio.sleep(guards.IDLE_SECONDS)
        silent = {e for e in server.connections if e.transport not in guards.ACTIVE_CONNECTIONS}
        for connection in before & silent:
            connection.force_close()
        before = silent


def _application(kiosk: KioskClient, has_history: bool) -> web.Application:
    routes = _Routes(kiosk, has_history)
    app = web.Application(
        middlewares=[guards.guard(lambda: kiosk.update.secret, routes.refusal)],
        client_max_size=guards.MOST_BODY_BYTES,
    )
    app.on_response_prepare.append(guards.add_headers)
    app.add_routes(
        [
            web.get("/{secret}", routes.typed_link),
            web.get("/{secret}/", routes.page),
            web.get("/{secret}/words", routes.words),
            web.get("/{secret}/views", ViewStreams(kiosk).serve, allow_head=False),
            web.post("/{secret}/do", routes.do),
            web.get("/{secret}/picture/{panel}", routes.picture),
            web.get("/{secret}/history.csv", routes.history),
            web.get("/{secret}/{command:backup|report}.zip", routes.download),
            web.post("/{secret}/backup.zip", routes.upload, name=guards.UPLOAD_ROUTE),
            web.get("/{secret}/{file}", routes.file),
        ]
    )
    return app


class _Routes:
    def __init__(self, kiosk: KioskClient, has_history: bool) -> None:
        self._kiosk, self._has_history = kiosk, has_history
        self._files = {
            each.name: each for each in documents.PAGE.iterdir() if each.suffix in _TYPES
        }
        self._files["font.ttf"] = Path(font_fredoka_one.FredokaOne)
        self._transfer = asyncio.Lock()

    async def typed_link(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._kiosk.update.secret}/")

    async def page(self, request: web.Request) -> web.Response:
        response = web.Response(text=documents.main_page(), content_type="text/html")
        cookie = guards.cookie_of(request) or secrets.token_urlsafe(24)
        # Lax, or a link opened from the camera app would seem to come from a new phone.
        response.set_cookie(
            guards.COOKIE, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
        )
        return response

    async def refusal(self, request: web.Request, error: RefusedError) -> web.Response:
        """A whole page for someone who has opened a link. If it has ended, with what they owe."""
        if request.method != "GET" or "text/html" not in request.headers.get("Accept", ""):
            return web.Response(status=error.status, text=str(error))
        owing: tuple[str, ...] = ()
        with suppress(RefusedError, TimeoutError):
            if error.status == 404 and (phone := phone_of(request)):
                await guards.limit(guards.ENDED_LINK_RATE, None)
                owing = (await self._kiosk.call("", phone, m.GetOwing())).owing
        page = documents.refusal_page(str(error), owing, has_ended=error.status == 404)
        return web.Response(status=error.status, text=page, content_type="text/html")

    async def file(self, request: web.Request) -> web.Response:
        if not (path := self._files.get(request.match_info["file"])):
            raise web.HTTPNotFound
        # The page tries the kiosk's name by loading its icon from there.
        headers = {"Cross-Origin-Resource-Policy": "cross-origin"} if path.suffix == ".svg" else {}
        return web.Response(
            body=path.read_bytes(), content_type=_TYPES[path.suffix], headers=headers
        )

    async def words(self, request: web.Request) -> web.Response:
        return web.json_response(page_words())

    async def do(self, request: web.Request) -> web.Response:
        async with asyncio.timeout(guards.IDLE_SECONDS):
            body = await request.read()
        try:
            wanted: m.Request = msgspec.json.Decoder(m.Request).decode(body)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            raise RefusedError(400, _("That was not understood. Reload the page.")) from None
        if not (isinstance(wanted, m.PressButton) or self._is_host(request)):
            await guards.limit(guards.CHANGE_RATE, phone_of(request))
        reply = await self._call(request, wanted)
        if reply.refusal:
            raise RefusedError(428 if reply.is_question else 409, reply.refusal)
        return web.Response(text=reply.tab)

    async def picture(self, request: web.Request) -> web.Response:
        if phone_of(request) not in self._kiosk.update.sessions:
            self._require_host(request)
        reply = await self._call(request, m.GetPicture(request.match_info["panel"]))
        if reply.refusal:
            raise RefusedError(403, reply.refusal)
        picture = _as_jpeg(raw) if isinstance(raw := reply.picture, m.RawPicture) else raw
        if not picture:
            raise web.HTTPNotFound
        return web.Response(body=picture, content_type="image/jpeg")

    async def history(self, request: web.Request) -> web.Response:
        async with self._transferring(request):
            table = await transfers.history()
        return web.Response(body=table, content_type="text/csv", charset="utf-8")

    async def download(self, request: web.Request) -> web.Response:
        async with self._transferring(request):
            file = await transfers.zip_from(request.match_info["command"])
        return web.Response(body=file, content_type="application/zip")

    async def upload(self, request: web.Request) -> web.Response:
        async with self._transferring(request):
            await transfers.save_upload(request)
            reply = await self._call(request, m.BackupUploaded())
        if reply.refusal:
            raise RefusedError(409, reply.refusal)
        return web.Response(text=reply.tab)

    @asynccontextmanager
    async def _transferring(self, request: web.Request) -> AsyncIterator[None]:
        """For the host, and one at a time."""
        self._require_host(request)
        if not self._has_history:
            raise RefusedError(409, _("No games are saved here."))
        if self._transfer.locked():
            raise RefusedError(429, _("Too much at once. Wait a moment."))
        async with self._transfer:
            yield

    def _is_host(self, request: web.Request) -> bool:
        return bool((view := self._kiosk.update.sessions.get(phone_of(request))) and view.host)

    def _require_host(self, request: web.Request) -> None:
        if not self._is_host(request):
            raise RefusedError(403, _("Only the host can do that."))

    async def _call(self, request: web.Request, wanted: m.Request | m.Query) -> m.Reply:
        secret = request.match_info["secret"].lower()
        return await self._kiosk.call(secret, phone_of(request), wanted)


def _as_jpeg(picture: m.RawPicture) -> bytes:
    from PIL import Image  # only a host who aims the camera needs it

    file = io.BytesIO()
    Image.frombytes("RGB", picture.size, picture.rgb).save(file, "JPEG", quality=80)
    return file.getvalue()
