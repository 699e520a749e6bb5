"""What the player knows and can do, for every front end. It has no I/O, keys or widgets."""
