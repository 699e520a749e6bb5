"""The Loba server."""
