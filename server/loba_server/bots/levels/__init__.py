"""How each level of bot plays."""
