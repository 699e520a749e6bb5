"""Each screen, drawn from the state of the client. Nothing here decides anything."""
