"""The database: opening it, its schema, and its one writer."""
