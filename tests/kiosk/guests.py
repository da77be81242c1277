"""What guests do at a rehearsal, beyond pressing the button."""

import pygame

from pi_table.game import rules
from pi_table.table.commands import Start
from tools.rehearsal import Rehearsal

THREE = ["Ann", "Bo", "Cy"]


def seated(players=THREE, game="classic", options=None, **keywords):
    it = Rehearsal(**keywords)
    it.do(Start(rules.new_setup(players, game, options, adults=True)))
    return it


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
