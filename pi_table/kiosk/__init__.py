"""Wires the table, the screens, the display and the hardware together, and runs the main loop."""

import os

# pygame greets on standard output, where commands print their results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
