"""Plays three games through the controller alone, and prints their winners. Run as a process."""

import random
import sys

from pi_table.camera import messages as m
from pi_table.controller.controller import Controller
from pi_table.paths import data_folder
from pi_table.settings import Settings
from pi_table.table.match import restore
from pi_table.table.table import Table
from pi_table.ui.inputs import Choose, Key, KeyEvent
from tests.drivers.camera import ScriptedCamera
from tests.storage.saved import read_saved_games

now, shown, dice = 0.0, [], random.Random(1)
camera = ScriptedCamera(m.CameraState.WATCHING)


def wait(seconds):
    global now
    now += seconds
    kiosk.tick()


def press(seconds=0.1):
    wait(3.5)
    kiosk.post(KeyEvent(Key.MAIN, True, now))
    kiosk.post(KeyEvent(Key.MAIN, False, now + seconds))
    wait(seconds + 0.1)


def choose(*labels):
    for label in labels:
        rows = [row.label for row in shown[-1].page.menu]
        kiosk.post(Choose(rows.index(label), shown[-1].revision))
        wait(1)


def follow(snapshot):
    """Whatever is published is already on the disk."""
    if shown and snapshot.state.table.revision != shown[-1].state.table.revision:
        number, entries = list(read_saved_games(data_folder()).games.items())[-1]
        assert restore(number, entries) == table.state.match
    shown.append(snapshot)


with Table(data_folder(), random.Random(2)) as table:
    kiosk = Controller(table, camera, Settings(region_camera="scripted"), clock=lambda: now)
    kiosk.subscribers.append(follow)
    for _ in range(4):
        press()
    press(1)
    choose("Back to the table")
    press()
    choose("Seat 1")
    for game in range(3):
        if game == 1:
            press(1)
            choose("More", "Dice and camera", "Play with", "Back", "Back", "Back to the table")
        if game:
            press()
        for is_undone in False, True:
            while table.state.match.in_play:
                if game:
                    press()
                else:
                    camera.throw(dice.choices(["L", "C", "R", "dot"], k=camera.expected.count))
                    wait(2)
            if not is_undone:
                press(1)
                choose("Fix the score", "Undo")
        print(shown[-1].headline.title)
        wait(3.5)
    press(1)
    choose("Tonight", "End the evening", "Yes, end it")
    press()  # past the podium
    press(1)
    choose("More", "Quit", "Yes, quit")
    assert not kiosk.running
assert "pygame" not in sys.modules
