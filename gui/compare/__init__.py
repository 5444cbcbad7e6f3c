"""The Compare screen: many seeds of several contenders."""
