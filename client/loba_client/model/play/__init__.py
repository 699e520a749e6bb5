"""Playing a hand, and its scores."""
