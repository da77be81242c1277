"""Draws, animates and sounds the pages that `flow` describes. It knows no game by name."""

import os

# pygame greets on standard output, where commands print their results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
