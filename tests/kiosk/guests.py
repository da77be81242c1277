"""What guests do at the kiosk, beyond pressing the button."""

import pygame

from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll, StartGame
from tests.drivers.kiosk import KioskDriver

THREE = ["Ann", "Bo", "Cy"]
DOLLAR = {"chips": 1, "stake": 100}


def seated(players=THREE, game="classic", options=None, **keywords):
    it = KioskDriver(**keywords)
    it.do(StartGame(rules.new_setup(players, game, options, adults=True)))
    return it


def lose(it, players):
    """With a chip each, this many in turn lose theirs to the pot."""
    for _ in range(players):
        it.do(ScoreRoll(Roll(("C",))))


def rematch(it):
    it.wait(3)
    it.tap()


def balances(it):
    return {each.name: each.cents for each in it.kiosk.state.table.evening.standings}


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
