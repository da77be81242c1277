"""Sends each phone its whole view whenever that changes. A slow phone only skips some."""

import asyncio
from contextlib import suppress

from aiohttp import web

from pi_table.i18n import _
from pi_table.phones.messages import Hello
from pi_table.phones.server.exchange import Exchange
from pi_table.phones.server.guards import RefusedError, phone_of

MOST_STREAMS = 256
MOST_FOR_ONE_PHONE = 3  # a further one ends the oldest, which has most likely died unnoticed
HEARTBEAT_SECONDS = 4.0
STALLED_SECONDS = 10.0  # that a phone may leave a view unread


class Streams:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._open: dict[asyncio.Event, str] = {}  # each one's phone, the oldest first

    async def serve(self, request: web.Request) -> web.StreamResponse:
        phone, secret = phone_of(request), self._exchange.bulletin.secret
        theirs = [news for news, owner in self._open.items() if owner == phone]
        if len(theirs) >= MOST_FOR_ONE_PHONE:
            del self._open[theirs[0]]
            theirs[0].set()
        elif len(self._open) >= MOST_STREAMS:
            raise RefusedError(503, _("Too many phones are connected."))
        news, response = asyncio.Event(), web.StreamResponse()
        self._open[news] = phone
        self._exchange.listeners.add(news)
        try:
            if refusal := (await self._exchange.call(secret, phone, Hello())).refusal:
                raise RefusedError(503, refusal)
            response.content_type = "text/event-stream"
            await self._pour(request, response, news, phone, secret)
        finally:
            self._open.pop(news, None)
            self._exchange.listeners.discard(news)
        return response

    async def _pour(
        self,
        request: web.Request,
        response: web.StreamResponse,
        news: asyncio.Event,
        phone: str,
        secret: str,
    ) -> None:
        shown = b""
        try:
            await response.prepare(request)
            while news in self._open and self._exchange.bulletin.secret == secret:
                view = self._exchange.views.of(phone)
                is_heartbeat = view == shown and not news.is_set()
                news.clear()
                if view != shown or is_heartbeat:
                    async with asyncio.timeout(STALLED_SECONDS):
                        await response.write(b":\n\n" if is_heartbeat else b"data:%b\n\n" % view)
                    shown, due = view, asyncio.get_running_loop().time() + HEARTBEAT_SECONDS
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(due):
                        await news.wait()
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
