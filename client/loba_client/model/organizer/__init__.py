"""The organizer's menu."""
