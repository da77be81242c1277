"""Plays out what people do at a tray, frame by frame, in front of a real watcher."""

from dataclasses import replace

import numpy as np

from tests.vision.readers import reader
from tests.vision.scenes import Hand, Table
from vision.frames import Frame
from vision.watcher import Watcher


class Take:
    """`room` makes what the camera sees out of a picture and its time."""

    def __init__(self, expect=3, lying=(), table=None, region=None, rate=15, room=None):
        self.rate, self.room = rate, room or (lambda picture, now: picture)
        self.table = table or Table(pixels=34, size=(400, 300))
        self.things = list(lying)
        self.watcher = Watcher(reader(), region)
        self.watcher.expect(expect)
        self.throws = []
        self.now = 0.0
        self.wait(0.2)

    def reports(self):
        """What the watcher has said since this was last asked."""
        said, self.throws = self.throws, []
        return [f"{throw.verdict}: {' '.join(throw.faces)}".strip() for throw in said]

    def show(self, *moving, times=1):
        """One frame, repeated exactly as by a stalled camera."""
        self.show_image(self.room(self.table.photograph(*self.things, *moving), self.now), times)

    def show_image(self, image, times=1):
        for _ in range(times):
            self.now += 1 / self.rate
            if throw := self.watcher.see(Frame(image, self.now)):
                self.throws.append(throw)

    def wait(self, seconds=0.8, beside=lambda now: ()):
        for _ in range(round(seconds * self.rate)):
            self.show(*beside(self.now))

    def throw(self, *cubes, wait=0.8, beside=lambda now: (), frames=4):
        for left in np.arange(4, 0, -15 / self.rate)[-frames:]:
            tumbling = [replace(c.moved(0, 0.5 * left, 50 * left), lean=23 * left) for c in cubes]
            self.show(*tumbling, *beside(self.now))
        self.things += cubes
        self.wait(wait, beside)

    def reach(self, x, y, take=(), leave=(), wait=0.5):
        """A hand covers a place, where it takes some things and leaves others."""
        path = [Hand(x, tip) for tip in np.linspace(4, y - 2.8, 4)]
        for hand in path:
            self.show(hand)
        self.things = [thing for thing in self.things if thing not in take] + list(leave)
        for hand in reversed(path):
            self.show(hand)
        self.wait(wait)

    def toss(self, cube, dwell=2, skids=True, take=(), wait=0.8):
        """A hand covers the place for some frames, and the die skids on as it leaves."""
        self.wait(0.6, lambda now: [Hand(cube.x + now % 0.2, 3.6)])
        self.things = [thing for thing in self.things if thing not in take]
        for _ in range(dwell):
            self.show(Hand(cube.x, cube.y - 2.8))
        self.show(cube.moved(0, 0.35 * skids), Hand(cube.x, cube.y + 1.6))
        self.things.append(cube)
        self.wait(wait)

    def push_in(self, cube, frames):
        """Fingertips push a die in from beyond the edge of the view."""
        for far in np.linspace(5, 0, frames):
            self.show(cube.moved(0, far), Hand(cube.x - 0.4, cube.y + far + 0.4))
        self.things.append(cube)
        self.show(Hand(cube.x - 0.4, cube.y + 2))
        self.wait()

    def slide(self, cube, x, y=0, wait=0.5):
        """Fingertips push a die by so much. Returns it as it then lies."""
        self.show(Hand(cube.x - 0.4, cube.y + 2))
        self.things.remove(cube)
        for share in np.linspace(0, 1, 6):
            moved = cube.moved(share * x, share * y, share * 15)
            self.show(moved, Hand(moved.x - 0.4, moved.y + 0.4))
        self.things.append(moved)
        self.show(Hand(moved.x - 0.4, moved.y + 2))
        self.wait(wait)
        return moved

    def gather(self, wait=0.5):
        self.reach(0, 0, take=list(self.things), wait=wait)
