"""Keeping and following the score of a game with real cards."""
