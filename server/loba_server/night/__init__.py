"""Running a night: the organizer's powers, tournaments, ratings and settling up."""
