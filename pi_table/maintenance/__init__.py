"""Backing up, restoring and erasing what the kiosk has stored, and reporting a problem."""
