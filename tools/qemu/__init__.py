"""Boots Debian in QEMU, installs the real package there, and mistreats the kiosk."""
