"""The picture of a world, shared by all screens."""
