"""Knows who each phone is and what it may do, and turns its requests into actions."""
