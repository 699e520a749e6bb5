"""The Loba client."""
