"""Makes a network of `hard` from nothing, by temporal-difference learning. Needs numpy."""
