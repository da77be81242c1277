"""Opens and closes the port as the settings say, and tells the kiosk how phones can join."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pi_table.clock import Clock, now
from pi_table.controller.remote import Remote
from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import languages
from pi_table.phones.desk.desk import Desk
from pi_table.phones.line import Line
from pi_table.runtime import systemd
from pi_table.runtime.network import EVERYWHERE, Address, Network, find_network, listen
from pi_table.storage.phone_file import PhoneFile, Register
from pi_table.ui.inputs import PhoneStatus

LOOK_SECONDS = 3.0  # between looks at the network, and between tries at a port that is taken


class Phones:
    """With an `address`, it listens there and not where the settings say, from the start."""

    def __init__(
        self,
        folder: Path | None,
        address: Address | None = None,
        on_link: Callable[[str], None] = lambda link: None,
        network: Callable[[], Network | None] = find_network,
        clock: Clock = now,
    ) -> None:
        self.line = Line(listen(address), folder) if address else None
        self._fixed = address and self.line and Address(address.host, self.line.port)
        self._listening = self._fixed
        self._folder, self._on_link, self._clock = folder, on_link, clock
        self._file, self._saved = PhoneFile(folder), Register()
        self._desk: Desk | None = None
        self._chores = ThreadPoolExecutor(1)  # for whatever may wait on the disk or the network
        self._find_network = network
        self._network: Network | None = None
        self._looking: Future[Network | None] | None = None
        self._look_at = self._listen_at = -math.inf
        self._trouble = self._link = ""
        self._wifi_in_use: Network | None = None

    def plug_into(self, post: Callable[[PhoneStatus | Remote], None]) -> None:
        self._post = post

    def poll(self) -> None:
        """Puts what phones have asked for into the controller's inbox."""
        if self.line and self._desk:
            for call in self.line.calls():
                self._desk.take(call)

    def follow(self, snapshot: Snapshot) -> None:
        settings = snapshot.settings
        self._look_at_the_network(snapshot.now)
        wanted = self._fixed or Address(EVERYWHERE, settings.phones_port)
        self._listen(wanted if settings.phones else None, snapshot.now)
        if self.line:
            self._desk = self._desk or self._open_desk(self.line)
            self._desk.follow(snapshot)
            if (register := self._desk.register) is not self._saved:
                self._saved = register
                self._chores.submit(self._save, register)
        self._keep_wifi_awake()
        if (status := self._status()) != snapshot.state.phones:
            self._post(status)
        if status.link not in ("", self._link):
            self._link = status.link
            self._on_link(status.link)

    def close(self) -> None:
        if self.line:
            self.line.close(wait=True)
        self._chores.shutdown()

    def _open_desk(self, line: Line) -> Desk:
        for language in languages.available():  # now, or a phone's first call would have to wait
            self._chores.submit(languages.catalogue_of, language)
        self._saved = self._saved if self._saved.secret else self._file.load()
        return Desk(self._saved, self._post, line.send, self._clock)

    def _save(self, register: Register) -> None:
        if register is self._saved:  # else a later one is waiting
            self._file.save(register)

    def _look_at_the_network(self, now: float) -> None:
        if self._looking is None and now >= self._look_at:
            self._looking = self._chores.submit(self._find_network)
        if self._looking and self._looking.done():
            looked, self._looking, self._look_at = self._looking, None, now + LOOK_SECONDS
            self._network = None if looked.exception() else looked.result()

    def _listen(self, wanted: Address | None, now: float) -> None:
        if wanted != self._listening:
            if self.line:
                self.line.close()
            self.line, self._desk, self._trouble = None, None, ""
            self._listening, self._listen_at = wanted, now
        if wanted and self.line is None and now >= self._listen_at:
            try:
                self.line, self._trouble = Line(listen(wanted), self._folder), ""
            except PiTableError as error:
                self._trouble, self._listen_at = str(error), now + LOOK_SECONDS

    def _keep_wifi_awake(self) -> None:
        """With power saving, which is on by default, rolls reach the phones late."""
        wanted = self._network if self.line and self._network and self._network.wifi else None
        before, self._wifi_in_use = self._wifi_in_use, wanted
        for network, is_saving in (before, True), (wanted, False):
            if network and wanted != before:
                self._chores.submit(systemd.set_wifi_power_saving, network.adapter, is_saving)

    def _status(self) -> PhoneStatus:
        network = self._network
        if self._fixed and self._fixed.host not in (EVERYWHERE, network and network.host):
            network = Network(self._fixed.host)
        if not (network and self.line and self._desk and self._desk.register.secret):
            return PhoneStatus(network is not None, trouble=self._trouble)
        link = f"http://{network.host}:{self.line.port}/{self._desk.register.secret}/"
        return PhoneStatus(True, network.wifi, link, guests=self._desk.guests)
