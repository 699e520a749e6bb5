"""A table and its game: seats, attendance, votes, stand-ins and timers."""
