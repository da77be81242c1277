"""Draws and animates the pages that `ui` describes, and reads keys and touch."""
