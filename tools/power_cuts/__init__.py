"""Kills the kiosk and cuts its power at random moments, to see that no shown roll is lost."""
