"""Phones at a kiosk. The request handler and the views are real; only HTTP is left out."""

import json
import pickle

import msgspec

from pi_table.controller.controller import PhoneRequest
from pi_table.web import messages as m
from pi_table.web.handler import RequestHandler
from pi_table.web.sessions import SessionStore
from tests.drivers.clock import FakeClock
from tests.drivers.kiosk import KioskDriver


class Party(KioskDriver):
    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)
        self.replies, self.clock = [], FakeClock()
        self.sessions = SessionStore(keywords.get("folder"), self.clock)
        self.handler = RequestHandler(
            self.sessions, lambda handle: self.kiosk.post(PhoneRequest(handle)), self._receive
        )
        self.kiosk.subscribers.append(self.handler.follow)
        self.wait(0.02, step=0.01)

    def _receive(self, message):
        if isinstance(message, m.StateUpdate):
            self.update = message
        else:
            self.replies.append(pickle.loads(pickle.dumps(message)))

    def phone(self, key, language="en"):
        phone = Phone(self, key, language)
        phone.call(m.StreamOpened())
        return phone

    def guests(self, *names):
        phones = [self.phone(name) for name in names]
        for phone in phones:
            assert phone.ask(m.Join, phone.key) == ""
        return phones

    def make_host(self, phone):
        assert phone.ask(m.AskToHost) == ""
        self.choose("Yes")
        self.wait()
        assert phone.view["host"]
        return phone


class Phone:
    def __init__(self, party, key, language):
        self.party, self.key, self.language = party, key, language

    @property
    def view(self):
        return json.loads(msgspec.json.encode(self.party.update.view_for(self.key, self.language)))

    def call(self, request):
        self.party.handler.receive(
            m.Call(0, self.party.sessions.secret, self.key, request, self.language)
        )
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
            assert self.ask(m.PressButton, panel, rows[0]) == ""
