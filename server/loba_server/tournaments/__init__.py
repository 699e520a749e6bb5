"""Entrants, pairings, rounds and points."""
