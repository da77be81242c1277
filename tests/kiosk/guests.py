"""What guests do at the kiosk, beyond pressing the button."""

import time
from dataclasses import replace

import pygame

from pi_table.camera.messages import CameraState
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from vision.results import Verdict

THREE = ["Ann", "Bo", "Cy"]
FOUR = [*THREE, "Dee"]
EIGHT = [*FOUR, "Eli", "Fay", "Gus", "Hana"]
DOLLAR = {"chips": 1, "stake": 100}


def seated(players=THREE, game="classic", options=None, **keywords):
    it = KioskDriver(**keywords)
    setup = rules.new_setup(players, game, options, adults=True)
    it.do(StartGame(replace(setup, currency=it.kiosk.state.settings.currency, cash=False)))
    return it


def lose(it, players):
    """With a chip each, this many in turn lose theirs to the pot."""
    for _ in range(players):
        it.do(ScoreRoll(Roll(("C",))))


def agree(it):
    """To the stake and to whoever is to start, if the kiosk asks."""
    if it.title.startswith("Play for"):
        it.choose("Settle later")
    if it.title == "Who starts?":
        it.hold()


def rematch(it):
    it.wait(3)
    it.tap()
    agree(it)


def throw(it, line, verdict=None, **more):
    """Unless told otherwise, the camera judges by the number of dice."""
    camera, faces = it.kiosk.camera, line.replace(".", "dot").split()
    wanted = camera.expected.count or len(faces)
    by_count = Verdict.TOO_FEW if len(faces) < wanted else Verdict.TOO_MANY
    verdict = verdict or (Verdict.SURE if len(faces) == wanted else by_count)
    camera.throw(faces, verdict, line.encode(), **more)
    it.wait()
    it.wait(0.6)


def pick_up(it):
    throw(it, "", Verdict.WITHDRAWN)


def count_presses(it):
    """Gives a list that grows by one with every tap or hold."""
    presses, press = [], it.press
    it.press = lambda *how: presses.append(press(*how))
    return presses


def balances(it):
    return {each.name: each.balances.get("$", 0) for each in it.kiosk.state.table.evening.standings}


def spell(it, name):
    """On the on-screen keyboard, with the button."""
    for letter in name:
        it.choose(
            next(row.label for row in it.page.menu[1:] if letter in row.label.split()), letter
        )


def post(it, kind, **details):
    it.now += 0.4
    pygame.event.post(pygame.event.Event(kind, **details))
    it.wait()


def key(it, code, mod=0, seconds=0.05):
    post(it, pygame.KEYDOWN, key=code, mod=mod)
    it.wait(seconds)
    pygame.event.post(pygame.event.Event(pygame.KEYUP, key=code, mod=mod))
    it.wait()
    it.wait(0.03)


def click(it, position):
    post(it, pygame.MOUSEBUTTONDOWN, button=1, pos=position)
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONUP, button=1, pos=position))
    it.wait()
    it.wait(0.03)


def wait_for_history(it):
    while it.kiosk.state.table.history is None:
        time.sleep(0.001)
        it.wait()


def at_a_tray(players=FOUR, **more):
    camera, settings = ScriptedCamera(CameraState.WATCHING), Settings(region_camera="scripted")
    return seated(players, camera=camera, settings=settings, **more)
