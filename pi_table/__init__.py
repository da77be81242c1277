"""The kiosk: rules, saved games, screens, hardware and commands."""

import os

# pygame would print a greeting into the output of every command that loads it.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

__version__ = "0.2.0"
