"""Draws, animates and sounds the pages that `flow` describes. It knows no game by name."""
