import itertools
import os
import signal
import threading

from pi_table.camera import messages as m
from pi_table.settings import Settings
from pi_table.worker import WorkerStoppedError


class FakeProcess:
    """A camera process that says only what a test tells it to."""

    def __init__(self):
        self.batches = []
        self.told = []
        self.send = self.told.append
        self.killed = False

    def say(self, *reports, deadline=m.Deadline.FRAME):
        self.batches.append(m.Batch(reports, deadline))

    def die(self):
        self.batches.append(None)

    def receive(self):
        while self.batches:
            if (batch := self.batches.pop(0)) is None:
                raise WorkerStoppedError
            yield batch

    def close(self):
        self.killed = True


def expect(count, revision=0, dice="lcr", settings=Settings(), whole_picture=False):  # noqa: B008
    return m.Watch(count, revision, dice, settings, whole_picture)


def hanging_camera(settings):
    """Gives three seconds of film at once, and then hangs."""
    from vision.capture.film import Film

    def frames():
        yield from itertools.takewhile(lambda frame: frame.at < 3, Film(settings.camera))
        threading.Event().wait()

    return "hanging", frames(), None


def frozen_camera(settings):
    os.kill(os.getpid(), signal.SIGSTOP)


def hang(parent):
    parent.send(os.getpid())
    threading.Event().wait()
