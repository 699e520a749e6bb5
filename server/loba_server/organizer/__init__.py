"""The organizer's powers, overview and log."""
