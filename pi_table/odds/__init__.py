"""Each seat's chance to win the classic game."""
