"""Hints and reviews."""

# Stored reviews of another edition are made again. Raise it with any change of weights or judging.
EDITION = 4
