"""The text commands. They need no display and never load Qt."""
