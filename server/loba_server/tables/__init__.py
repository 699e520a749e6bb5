"""A table and its game: seats, stand-ins and timers. It does not ask who is asking."""
