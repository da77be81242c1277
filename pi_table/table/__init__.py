"""The one writer: checks each action, saves it, and only then shows it."""
