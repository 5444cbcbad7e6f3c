"""Exact answers, computed from the transition arrays. No learner may import this package."""
