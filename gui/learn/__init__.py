"""The Learn screen: one run, watched closely."""
