import queue


class FakeProcess:
    """A camera process that says only what a test puts in `batches`."""

    def __init__(self):
        self.batches = queue.SimpleQueue()
        self.told = []
        self.send = self.told.append
        self.killed = False

    def kill(self):
        self.killed = True
