"""Speaks HTTP in a process of its own, so that no phone can hold up a frame."""
