import queue

from pi_table.camera import messages as m


class FakeProcess:
    """A camera process that says only what a test tells it to."""

    def __init__(self):
        self.batches = queue.SimpleQueue()
        self.told = []
        self.send = self.told.append
        self.killed = False

    def say(self, *reports, deadline=m.Deadline.FRAME):
        self.batches.put(m.Batch(reports, deadline))

    def die(self):
        self.batches.put(None)

    def kill(self):
        self.killed = True
