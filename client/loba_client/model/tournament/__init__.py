"""Signing up for a tournament, following it, and running it."""
