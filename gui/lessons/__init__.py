"""Lessons, given above the real screens."""
