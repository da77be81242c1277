"""The parts of the watcher: what moves, what the empty tray looks like, which die is which."""
