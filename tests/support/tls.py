"""A key for the servers that tests play, and the clients that they play."""

import tempfile
from functools import cache
from pathlib import Path

from loba_server.net.server_key import stored_key


@cache
def key(name="ours"):
    with tempfile.TemporaryDirectory() as folder:
        return stored_key(Path(folder))
