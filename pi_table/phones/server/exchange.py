"""Passes calls to the desk, and holds its latest bulletin for the streams."""

import asyncio
from collections.abc import Callable
from itertools import count

from pi_table.i18n import languages
from pi_table.phones import messages as m
from pi_table.phones.server.views import Views

CALLS_AT_ONCE = 2  # so that no frame has more than this many to answer
PATIENCE_SECONDS = 10.0


class Exchange:
    def __init__(self, send: Callable[[m.Call], None]) -> None:
        self.has_begun = asyncio.Event()
        self.listeners: set[asyncio.Event] = set()  # each is set by every bulletin
        self._send = send
        self._views: dict[str, Views] = {}
        self._tickets = count()
        self._waiting: dict[int, asyncio.Future[m.Reply]] = {}
        self._lines = asyncio.Semaphore(CALLS_AT_ONCE)

    @property
    def views(self) -> Views:
        """In the language that is being spoken."""
        if (language := languages.current()) not in self._views:
            self._views[language] = Views(self.bulletin)
        return self._views[language]

    def hear(self, message: m.Reply | m.Bulletin) -> None:
        if isinstance(message, m.Bulletin):
            self.bulletin, self._views = message, {}
            languages.use(message.kiosk.settings.language)
            for event in self.has_begun, *self.listeners:
                event.set()
        elif (waiting := self._waiting.get(message.ticket)) and not waiting.done():
            waiting.set_result(message)

    async def call(self, secret: str, phone: str, wish: m.Request | m.Hello | m.Look) -> m.Reply:
        """Raises TimeoutError if the kiosk does not answer."""
        ticket = next(self._tickets)
        self._waiting[ticket] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS), self._lines:
                self._send(m.Call(ticket, secret, phone, wish, languages.current()))
                return await self._waiting[ticket]
        finally:
            del self._waiting[ticket]
