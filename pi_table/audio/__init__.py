"""Sound effects, and the caller who says the game aloud."""
