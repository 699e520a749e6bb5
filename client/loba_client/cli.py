"""The `loba-client` command."""

import gc


def main() -> None:
    gc.disable()  # until `start` is under way: it makes many objects, and next to no garbage
    from loba_client.start import start

    start()
