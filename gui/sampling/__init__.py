"""The Importance sampling screen."""
