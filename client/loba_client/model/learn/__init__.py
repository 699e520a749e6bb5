"""The tutorial's courses, and a game's review."""
