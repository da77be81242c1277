"""Cameras, films and picture files, as frames."""
