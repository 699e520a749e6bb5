"""The Loba terminal client."""
