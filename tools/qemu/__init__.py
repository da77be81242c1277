"""Boots Debian in QEMU, runs the real installer there, and mistreats the kiosk."""
