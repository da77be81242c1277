"""Turns camera frames into throws. Knows dice, but no rules."""
