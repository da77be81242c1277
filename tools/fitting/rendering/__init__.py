"""Renders small, crowded scenes of dice by lot, each with the truth about its dice."""
