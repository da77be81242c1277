"""Fits the reader's networks and its sureness to rendered dice: `python -m tools.fitting`."""
