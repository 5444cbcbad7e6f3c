"""Charts, shared by all screens."""
