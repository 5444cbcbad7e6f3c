"""Worlds, learners and the exact solver. Nothing here imports Qt."""

__version__ = "2.0.1"
APP_NAME = "Gridworld Lab"
COMMAND = "gridworld-lab"
