"""The web server's link to the kiosk, and the event streams that carry each phone's view."""

import asyncio
import threading
from contextlib import suppress
from itertools import count

import msgspec
from aiohttp import web

from pi_table.i18n import _, languages
from pi_table.web import messages as m
from pi_table.web.guards import RefusedError, phone_of
from pi_table.worker import Parent

CALLS_AT_ONCE = 2  # so that no frame has more than this many to answer
REPLY_SECONDS = 6.0  # less than a phone waits, so that it is told who is slow
MOST_STREAMS = 256
MOST_FOR_ONE_PHONE = 3  # a further one ends the oldest, which has most likely died unnoticed
HEARTBEAT_SECONDS = 4.0
STALLED_SECONDS = 10.0  # that a phone may leave a view unread


class KioskClient:
    """Passes calls to the kiosk, and holds its latest update."""

    def __init__(self, parent: Parent) -> None:
        self.has_update = asyncio.Event()
        self.listeners: set[asyncio.Event] = set()  # each is set by every update
        self.is_stalled = False
        self._parent = parent
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[m.Reply]] = {}
        self._calling = asyncio.Semaphore(CALLS_AT_ONCE)
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()

    async def call(self, secret: str, phone: str, request: m.Request | m.Query) -> m.Reply:
        """Raises TimeoutError if the kiosk does not answer."""
        call = m.Call(next(self._ids), secret, phone, request, languages.current())
        self._waiting[call.id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(REPLY_SECONDS), self._calling:
                self._parent.send(call)
                return await self._waiting[call.id]
        finally:
            del self._waiting[call.id]

    async def watch(self) -> None:
        """Notices when the kiosk stops answering, so that no phone shows an old view as true."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            try:
                if self.listeners:
                    await self.call("", "", m.Ping())
            except TimeoutError:
                self.is_stalled = True

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        while True:
            for message in self._parent.receive():
                loop.call_soon_threadsafe(self._handle, message)

    def _handle(self, message: m.Reply | m.StateUpdate) -> None:
        self.is_stalled = False
        if isinstance(message, m.StateUpdate):
            self.update = message
            languages.use(message.language)
            for event in self.has_update, *self.listeners:
                event.set()
        elif (waiting := self._waiting.get(message.id)) and not waiting.done():
            waiting.set_result(message)


class ViewStreams:
    """Sends each phone its whole view whenever that changes. A slow phone only skips some."""

    def __init__(self, kiosk: KioskClient) -> None:
        self._kiosk = kiosk
        self._open: dict[asyncio.Event, str] = {}  # each one's phone, the oldest first

    async def serve(self, request: web.Request) -> web.StreamResponse:
        phone, secret = phone_of(request), self._kiosk.update.secret
        own = [changed for changed, owner in self._open.items() if owner == phone]
        if len(own) >= MOST_FOR_ONE_PHONE:
            del self._open[own[0]]
            own[0].set()
        elif len(self._open) >= MOST_STREAMS:
            raise RefusedError(503, _("Too many phones are connected."))
        changed, response = asyncio.Event(), web.StreamResponse()
        self._open[changed] = phone
        self._kiosk.listeners.add(changed)
        try:
            if refusal := (await self._kiosk.call(secret, phone, m.StreamOpened())).refusal:
                raise RefusedError(503, refusal)
            response.content_type = "text/event-stream"
            await self._send_views(request, response, changed, phone, secret)
        finally:
            self._open.pop(changed, None)
            self._kiosk.listeners.discard(changed)
        return response

    async def _send_views(
        self,
        request: web.Request,
        response: web.StreamResponse,
        changed: asyncio.Event,
        phone: str,
        secret: str,
    ) -> None:
        shown = b""
        try:
            await response.prepare(request)
            while changed in self._open and self._kiosk.update.secret == secret:
                view = msgspec.json.encode(self._kiosk.update.view_for(phone, languages.current()))
                is_heartbeat = view == shown and not changed.is_set()
                changed.clear()
                if view != shown or is_heartbeat:
                    async with asyncio.timeout(STALLED_SECONDS):
                        heartbeat = b":stalled\n\n" if self._kiosk.is_stalled else b":\n\n"
                        await response.write(heartbeat if is_heartbeat else b"data:%b\n\n" % view)
                    shown, due = view, asyncio.get_running_loop().time() + HEARTBEAT_SECONDS
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(due):
                        await changed.wait()
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
