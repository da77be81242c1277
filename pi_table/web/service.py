"""Opens and closes the port as the settings say, and tells the kiosk how phones can join."""

import logging
import math
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pi_table.clock import Clock, now
from pi_table.controller.controller import PhoneRequest
from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import languages
from pi_table.runtime import systemd
from pi_table.runtime.network import EVERYWHERE, Address, Network, find_network, listen
from pi_table.ui.inputs import PhoneStatus
from pi_table.web import messages as m
from pi_table.web.handler import RequestHandler
from pi_table.web.sessions import SessionStore
from pi_table.worker import Parent, Worker, WorkerStoppedError

POLL_SECONDS = 3.0  # between looks at the network, and between tries at a port that is taken
RESTART_SECONDS = 1.0
CLOSING_SECONDS = 1.0  # for the phones to be told, once they are turned off

_log = logging.getLogger(__name__)


class WebServerProcess:
    """Starts the worker again whenever it dies. The port stays open meanwhile."""

    def __init__(self, listener: socket.socket, has_history: bool) -> None:
        self.port: int = listener.getsockname()[1]
        self.worker: Worker | None = None
        self._listener, self._has_history = listener, has_history
        self._latest: m.StateUpdate | None = None
        self._start_at = -math.inf

    def calls(self, now: float) -> list[m.Call]:
        try:
            if self.worker is None and now >= self._start_at:
                port = self._listener.fileno()
                self.worker = Worker.calling(
                    _serve, port, self._has_history, niceness=5, keep_open=[port]
                )
                if self._latest:
                    self.worker.send(self._latest)
            return list(self.worker.receive()) if self.worker else []
        except (WorkerStoppedError, OSError) as error:
            _log.warning("The phones' server stopped, and will be started again. %s", error)
            self.worker, self._start_at = None, now + RESTART_SECONDS
            return []

    def send(self, message: m.Reply | m.StateUpdate) -> None:
        if isinstance(message, m.StateUpdate):
            self._latest = message
        if self.worker:
            self.worker.send(message)

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self._listener.close()


def _serve(parent: Parent, descriptor: int, has_history: bool) -> None:
    # aiohttp would load every root certificate, which costs megabytes, for a client that we lack.
    os.environ["SSL_CERT_FILE"] = os.environ["SSL_CERT_DIR"] = os.devnull
    from pi_table.web.server import serve  # only this process needs aiohttp

    serve(parent, socket.socket(fileno=descriptor), has_history)


class PhoneService:
    """With an `address`, it listens there and not where the settings say, from the start."""

    def __init__(
        self,
        folder: Path | None,
        address: Address | None = None,
        on_link: Callable[[str], None] = lambda link: None,
        network: Callable[[], Network | None] = find_network,
        clock: Clock = now,
    ) -> None:
        self.server = WebServerProcess(listen(address), folder is not None) if address else None
        self._fixed = address and self.server and Address(address.host, self.server.port)
        self._listening = self._fixed
        self._folder, self._on_link, self._clock = folder, on_link, clock
        self._handler: RequestHandler | None = None
        self._saved: object = None
        self._background = ThreadPoolExecutor(1)  # for whatever may wait on the disk or network
        self._find_network = network
        self._network: Network | None = None
        self._lookup: Future[Network | None] | None = None
        self._look_at = self._listen_at = self._close_at = -math.inf
        self._trouble = self._link = ""
        self._wifi_in_use: Network | None = None

    def connect(self, post: Callable[[PhoneStatus | PhoneRequest], None]) -> None:
        self._post = post

    def poll(self, now: float) -> None:
        """Puts what phones have asked for into the controller's inbox."""
        if self.server and self._handler:
            for call in self.server.calls(now):
                self._handler.receive(call)

    def follow(self, snapshot: Snapshot) -> None:
        settings = snapshot.settings
        self._look_at_the_network(snapshot.now)
        wanted = self._fixed or Address(EVERYWHERE, settings.phones_port)
        if settings.phones:
            self._close_at = snapshot.now + CLOSING_SECONDS
        self._listen(wanted if snapshot.now < self._close_at else None, snapshot.now)
        if self.server:
            handler = self._handler = self._handler or self._new_handler()
            if network := self._network_in_use:
                handler.sessions.note_address(network.host)
            handler.follow(snapshot)
            if handler.sessions.saved is not self._saved:
                self._saved = handler.sessions.saved
                self._background.submit(handler.sessions.write)
        self._keep_wifi_awake()
        if (status := self._status(settings.phones)) != snapshot.state.phones:
            self._post(status)
        if status.link not in ("", self._link):
            self._link = status.link
            self._on_link(status.link)

    def close(self) -> None:
        if self.server:
            self.server.close()
        self._background.shutdown()

    def _new_handler(self) -> RequestHandler:
        for language in languages.available():  # now, or a phone's first call would have to wait
            self._background.submit(languages.catalogue_of, language)
        sessions = SessionStore(self._folder, self._clock)
        return RequestHandler(sessions, lambda handle: self._post(PhoneRequest(handle)), self._send)

    def _send(self, message: m.Reply | m.StateUpdate) -> None:
        if self.server:
            self.server.send(message)

    def _look_at_the_network(self, now: float) -> None:
        if self._lookup is None and now >= self._look_at:
            self._lookup = self._background.submit(self._find_network)
        if self._lookup and self._lookup.done():
            lookup, self._lookup, self._look_at = self._lookup, None, now + POLL_SECONDS
            self._network = None if lookup.exception() else lookup.result()

    def _listen(self, wanted: Address | None, now: float) -> None:
        if wanted != self._listening:
            if self.server:
                self.server.close()
            self.server, self._trouble = None, ""
            self._listening, self._listen_at = wanted, now
        if wanted and self.server is None and now >= self._listen_at:
            try:
                self.server = WebServerProcess(listen(wanted), self._folder is not None)
            except PiTableError as error:
                self._trouble, self._listen_at = str(error), now + POLL_SECONDS
            else:
                self._trouble = ""
                if self._handler:
                    self._handler.send_everything_again()

    def _keep_wifi_awake(self) -> None:
        """With power saving, which is on by default, rolls reach the phones late."""
        wanted = self._network if self.server and self._network and self._network.wifi else None
        before, self._wifi_in_use = self._wifi_in_use, wanted
        for network, is_saving in (before, True), (wanted, False):
            if network and wanted != before:
                self._background.submit(systemd.set_wifi_power_saving, network.adapter, is_saving)

    @property
    def _network_in_use(self) -> Network | None:
        network = self._network
        if self._fixed and self._fixed.host not in (EVERYWHERE, network and network.host):
            return Network(self._fixed.host)
        return network

    def _status(self, is_on: bool) -> PhoneStatus:
        network = self._network_in_use
        if not (is_on and network and self.server and self._handler):
            return PhoneStatus(network is not None, trouble=self._trouble)
        rest = f":{self.server.port}/{self._handler.sessions.secret}/"
        link, stable = (host and f"http://{host}{rest}" for host in (network.host, network.name))
        return PhoneStatus(
            True, network.wifi, link, guests=self._handler.guests, stable_link=stable
        )
