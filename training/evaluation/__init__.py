"""Checks of rendered heads by a classifier that nothing was trained against."""
