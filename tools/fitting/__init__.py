"""Fits the reader's networks and its confidence to rendered dice: `python -m tools.fitting`."""
