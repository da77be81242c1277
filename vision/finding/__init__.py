"""Finds die faces in a picture, without knowing what any of them says."""
