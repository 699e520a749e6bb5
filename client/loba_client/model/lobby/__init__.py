"""What a player can do away from a game: open a table, play alone, change settings."""
