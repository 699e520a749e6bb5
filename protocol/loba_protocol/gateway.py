"""What a server tells the web gateway that it starts."""

from msgspec import Struct


class GatewayConfig(Struct, frozen=True):
    """One line of JSON on the gateway's standard input."""

    host: str  # with `port`, where the gateway's links reach the server
    port: int
    key: str  # opens each piped connection, and is `gateway` in each hello
    names: tuple[str, ...] = ()  # further names by which browsers may ask for this machine
    public_url: str = ""
    proxies: tuple[str, ...] = ()  # the addresses from which that one is passed on
