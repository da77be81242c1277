"""The machine's clocks, set by hand."""

from pi_table.clock import Timestamp

HOUR, DAY = 3600, 24 * 3600


class FakeClock:
    def __init__(self, unix=1_800_000_000, boot="first"):
        self.unix, self.boot, self.uptime = unix, boot, 60

    def __call__(self):
        return Timestamp(self.unix, self.boot, self.uptime)

    def wait(self, seconds):
        self.unix += seconds
        self.uptime += seconds

    def reboot(self):
        """Without a clock battery, the date goes on from where it was."""
        self.boot, self.uptime = f"after {self.boot}", 60
