"""Coming in, going to a table, chat, and where each request goes."""
