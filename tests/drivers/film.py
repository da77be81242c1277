"""Plays out what people do at a simulated tray, in front of the real camera code."""

import numpy as np

from pi_table.camera.rolls import RollMatcher
from tests.vision.readers import reader
from tests.vision.scenes import Table
from tools.simulator.films import DoubledFrame, FilmCamera
from tools.simulator.habits import handling, throwing
from tools.simulator.play import Play
from vision.throws.throw_detector import ThrowDetector
from vision.throws.tray_reader import TrayReader

HALF_SIZE = {"pixels": 18, "size": (224, 176)}  # the camera's frames are twice as large
ALL = 0, 1, 2


class FilmDriver:
    """`lying` dice are there from the first frame."""

    def __init__(self, expect=3, lying=(), table=None, seed=0, region=None):
        self.play = Play(table or Table(**HALF_SIZE).for_films(), np.random.default_rng(seed))
        for die in lying:
            self.play.poses[die] = self.play.flat(die, np.array([2.4 * die - 2.4, die % 2 - 0.5]))
        self.camera = FilmCamera(self.play)
        self.detector, self.matcher = ThrowDetector(TrayReader(reader()), region), RollMatcher()
        self.matcher.expect(expect)
        self.throws = []
        self.wait(0.1)

    def show(self, shot):
        self.see(DoubledFrame(self.camera, shot))

    def see(self, frame):
        if (state := self.detector.see(frame)) and (throw := self.matcher.update(state)):
            self.throws.append(throw)

    def wait(self, seconds=0.5):
        self.play.wait(seconds)
        for shot in self.camera.frames():
            self.show(shot)

    def do(self, habit, *arguments, wait=0.5, **keywords):
        habit(self.play, *arguments, **keywords)
        self.play.finish()
        self.wait(wait)

    def throw(self, dice=ALL, habit=throwing.toss, *arguments, wait=0.5):
        """Gives the faces that came up."""
        self.do(habit, dice, *arguments, wait=wait)
        return self.faces(dice)

    def take(self, dice=None, wait=0.5):
        self.do(handling.take, self.play.lying if dice is None else dice, wait=wait)

    def faces(self, dice=ALL):
        return " ".join(sorted(map(self.play.face, dice)))

    def reports(self):
        """What has been said since this was last asked."""
        said, self.throws = self.throws, []
        return [f"{throw.verdict}: {' '.join(throw.faces)}".strip() for throw in said]
