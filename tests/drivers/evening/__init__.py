"""Evenings to play on a `KioskDriver`. Each script yields a screen's name while it is showing."""
