"""Evenings to play on a rehearsal. Each script yields a screen's name while it is showing."""
