"""Backing up, restoring and erasing what the kiosk has stored."""
