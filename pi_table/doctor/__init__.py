"""Checks each part of the kiosk, and says how to fix it."""
