"""Commands, and the state that their events build: games, guests, seats and money."""
