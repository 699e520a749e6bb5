"""What a player can do at a table, apart from playing cards."""
