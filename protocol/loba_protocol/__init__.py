"""What a Loba server and its clients say to each other. Nothing here does I/O."""

__version__ = "2.0.0"

PROTOCOL = 1
DEFAULT_PORT = 7777
PASSWORD_VARIABLE = "LOBA_PASSWORD"
ORGANIZER_VARIABLE = "LOBA_ORGANIZER"

# A server started with `--child`, or a gateway, prints this word and its port once it listens.
CHILD_READY = "listening"
