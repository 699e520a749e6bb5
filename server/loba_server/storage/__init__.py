"""The database: open tables and their moves, finished games, and the export."""
