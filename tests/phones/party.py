"""Phones at a rehearsal. The desk and the views are the real ones; only the wire is left out."""

import json
import pickle

from pi_table.phones import messages as m
from pi_table.phones.desk.desk import Desk
from pi_table.phones.server.views import Views
from pi_table.storage.phone_file import Register
from tests.drivers.clock import FakeClock
from tests.drivers.kiosk import KioskDriver


class Party(KioskDriver):
    def __init__(self, *arguments, register=None, **keywords):
        super().__init__(*arguments, **keywords)
        self.replies, self.clock = [], FakeClock()
        self.desk = Desk(register or Register(), self.kiosk.post, self._hear, self.clock)
        self.kiosk.subscribers.append(self.desk.follow)
        self.wait(0.02, step=0.01)

    def _hear(self, message):
        message = pickle.loads(pickle.dumps(message))
        if isinstance(message, m.Bulletin):
            self.views = Views(message)
        else:
            self.replies.append(message)

    def phone(self, key):
        phone = Handset(self, key)
        phone.call(m.Hello())
        return phone

    def guests(self, *names):
        phones = [self.phone(name) for name in names]
        for phone in phones:
            assert phone.ask(m.Join, phone.key) == ""
        return phones

    def make_host(self, phone):
        assert phone.ask(m.AskToHost) == ""
        self.choose("Yes")
        assert "host" in phone.view
        return phone


class Handset:
    def __init__(self, party, key):
        self.party, self.key = party, key

    @property
    def view(self):
        return json.loads(self.party.views.of(self.key))

    def call(self, wish):
        self.party.desk.take(m.Call(0, self.party.desk.register.secret, self.key, wish))
        self.party.wait(0.01)
        return self.party.replies[-1]

    def ask(self, kind, *details, **more):
        """Gives the refusal, or ""."""
        return self.call(kind(self.view["revision"], *details, **more)).refusal

    def labels(self, panel):
        return [each["label"] for each in self.view["panels"].get(panel, {}).get("buttons", ())]

    def press(self, panel, *labels):
        for label in labels:
            offered = self.labels(panel)
            rows = [row for row, each in enumerate(offered) if each == label]
            rows += [row for row, each in enumerate(offered) if each.startswith(label)]
            assert rows, f"no {label!r} among {offered}"
            assert self.ask(m.Choose, panel, rows[0]) == ""
