"""What is kept on disk: the journal of games, and the pictures that were read."""
