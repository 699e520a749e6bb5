"""What a Loba server and its clients say to each other. Nothing here does I/O."""

__version__ = "1.0.0"

PROTOCOL = 1
DEFAULT_PORT = 7777
PASSWORD_VARIABLE = "LOBA_PASSWORD"

# A server started with `--child` prints this word and its port once it is listening.
CHILD_READY = "listening"
