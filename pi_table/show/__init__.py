"""What makes a game dramatic, as facts: how near the end is, its highlights, and its story."""
