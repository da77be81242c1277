"""Says the game aloud. The speech engines are programs of their own, fed by one thread."""
