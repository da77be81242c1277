"""The controller: inputs in, snapshots out. It needs no screen, and imports no Pygame."""
