"""Thousands of random presses, throws and faults. PI_TABLE_SEEDS=50 tries more seeds."""

import os
import random

import pygame
import pytest

from pi_table.camera import messages as m
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.players import SOLO
from pi_table.game.state import Player
from pi_table.settings import Settings
from pi_table.table.commands import PlanNextGame, StartGame
from pi_table.table.match import restore
from pi_table.table.seating import NextGame
from pi_table.ui.inputs import Choose
from pi_table.ui.page import ThrowHandling
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.reference_ledger import reference_ledger
from tests.storage.saved import read_saved_games
from vision.results import FACES, Flaw, Verdict

STEPS = 240
SETTINGS = Settings(undo_pin=27, lamp_pin=22, adult_games=True, swigs=3, names=("Ann", "ann", "Bo"))
KEYS = (pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_UP, pygame.K_DOWN, pygame.K_BACKSPACE)
FAULTS = (
    *(m.CameraStatus(state, "It broke.", "scripted") for state in m.CameraState),
    *[m.CameraStatus(m.CameraState.WATCHING, name=name) for name in ("scripted",) * 6 + ("other",)],
    m.CameraStatus(m.CameraState.WATCHING, name="scripted", busy=True),
    m.CameraStatus(m.CameraState.WATCHING, name="scripted", flaw=Flaw.DARK),
    *(
        m.TeachingFailed("No."),
        m.Taught("words"),
        m.Captured(0),
        m.Preview(bytes(48), (4, 4), (640, 640)),
    ),
)


class Monkey:
    def __init__(self, seed, home):
        self.chance, self.home = random.Random(seed), home
        self.plug_in()
        game = GAMES[seed % len(GAMES)]
        players = [Player("Ann"), Player("Bo", game.seats_computers), Player("Cy"), Player("Dee")]
        self.it.do(StartGame(rules.new_setup(players, game.name, adults=True)))

    def plug_in(self):
        self.camera = ScriptedCamera(m.CameraState.WATCHING)
        self.it = KioskDriver(
            self.camera, SETTINGS, folder=self.home, size=(400, 240), shut_down=list
        )

    def kick_the_plug(self):
        self.it.close()
        self.plug_in()

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, **details))

    def click(self):
        position = (self.chance.randrange(400), self.chance.randrange(240))
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=position)
        self.post(pygame.MOUSEBUTTONUP, button=1, pos=position)

    def throw(self):
        chance, count = self.chance, self.camera.expected.count or 2
        verdict = chance.choice([*Verdict, *[Verdict.SURE] * 6])
        count += {Verdict.TOO_FEW: -1, Verdict.TOO_MANY: 2, Verdict.WITHDRAWN: -count}.get(
            verdict, 0
        )
        faces = chance.choices(FACES[: chance.choice((4, 4, 5, 11))], k=count)
        self.it.wait()
        before, is_heard = self.it.kiosk.table.state, self.it.page.throws is ThrowHandling.SCORED
        self.camera.throw(
            faces, verdict, b"x", chance.choice((100, 200, 300)), chance.choice((0, 90, 180, None))
        )
        self.it.wait()
        if faces and is_heard and self.camera.expected.count != 0 and before.match.in_play:
            after = self.it.kiosk.table.state
            kept = [each.sighting for each in after.match.throws[len(before.match.throws) :]]
            asked = after.pending.seen and after.pending.seen is not before.pending.seen
            assert asked or tuple(faces) in [each.faces for each in kept if each], "a lost throw"

    def edit(self):
        """Deep menus that chance alone would seldom reach."""
        it = self.it
        if rows := [
            e for e in it.labels() if e in ("Fix the score", "The rolls so far", "Players")
        ]:
            it.choose(self.chance.choice(rows))
            for _ in range(8):
                if len(it.page.menu) > 1:
                    it.kiosk.post(Choose(self.chance.randrange(len(it.page.menu))))
                    it.wait(0.1)

    def any_row(self):
        if self.it.page.menu:
            self.it.tap(self.chance.randrange(min(14, len(self.it.page.menu))))
        self.it.hold()

    def step(self):
        chance, it = self.chance, self.it
        deeds = {
            it.tap: 22,
            self.any_row: 22,
            self.throw: 18,
            self.edit: 10,
            self.click: 6,
            lambda: it.press(chance.uniform(0, 1.2), pause=chance.uniform(0, 0.4)): 8,
            lambda: it.press(0.05, pin=27): 2,
            lambda: it.set_button(True): 1,
            lambda: self.camera.reports.append(chance.choice(FAULTS)): 5,
            lambda: self.post(pygame.KEYDOWN, key=chance.choice(KEYS), mod=0): 5,
            lambda: self.post(pygame.TEXTINPUT, text=chance.choice("aB ,é\u200b\x07名")): 3,
            lambda: it.wait(chance.choice((1, 3, 3, 40, 1e7))): 6,
            self.kick_the_plug: 0.4,
        }
        chance.choices(list(deeds), list(deeds.values()))[0]()
        self.it.wait(chance.uniform(0, 0.5))

    def check_the_ledger(self):
        saved, shown = read_saved_games(self.home), self.it.kiosk.state.table.match
        number = max(saved.games)
        assert restore(number, saved.games[number]) == shown
        assert (shown.state.chips, shown.state.pot) == reference_ledger(shown)
        scene = self.it.page.scene
        is_mid_roll = self.it.kiosk.state.pending.faces
        is_ledger = getattr(scene, "pot", None) is not None and self.it.kiosk.screens.is_at_root
        if is_ledger and shown.in_play and not is_mid_roll:
            assert (tuple(seat.count for seat in scene.seats), scene.pot) == (
                shown.state.chips,
                shown.state.pot,
            )

    def check_that_the_button_leads_on(self):
        """A guest who does only what the screen says gets a roll made or a game begun."""
        it = self.it
        it.set_button(False)
        it.wait(200)
        it.wait(200)
        settings = it.kiosk.state.settings
        if settings.child_lock or settings.language != "en":  # this guest reads only English
            it.configure(child_lock=False, language="en")
        revision = it.kiosk.table.state.revision
        for _ in range(24):
            labels = [row.label for row in it.page.menu]
            wanted = "Roll on", "Roll another", "Yes", "Carry", "Start", "Fix", "Commit 1"
            useful = [each for each in labels if each.startswith(wanted)]
            if it.title == "Players":  # they do not fit the game
                it.choose("Back")
                it.wait(200)
                it.do(PlanNextGame(NextGame(SOLO)))
            elif useful:
                it.choose(useful[0])
            elif labels:
                it.hold()
            elif it.page.tap and not it.page.tap.label.endswith(("Add a seat", "instead")):
                it.wait(3.1)
                it.tap()
            else:
                it.hold()
            if it.kiosk.table.state.revision != revision:
                return
        raise AssertionError(f"A dead end at {it.title!r}")


@pytest.mark.parametrize("seed", range(len(GAMES) * int(os.environ.get("PI_TABLE_SEEDS", 1))))
def test_a_monkey_finds_no_crash_no_dead_end_and_no_wrong_ledger(seed, home):
    monkey, checked = Monkey(seed, home), None
    try:
        for step in range(STEPS):
            monkey.step()
            page = monkey.it.page
            assert page.menu or page.tap or page.hold
            if (view := monkey.it.kiosk.table.state) is not checked:
                checked = view
                monkey.check_the_ledger()
            if step % 40 == 39:
                monkey.check_that_the_button_leads_on()
    finally:
        monkey.it.close()
