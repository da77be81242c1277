"""Follows dice from frame to frame, and reports the groups that were thrown together."""
