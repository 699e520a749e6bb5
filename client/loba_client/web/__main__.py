"""The gateway's process. The server starts it, and it ends when its input closes."""

import asyncio
import logging
import signal
import sys

import msgspec

from loba_client.tasks import in_thread
from loba_client.web.gateway import open_gateway
from loba_protocol import CHILD_READY
from loba_protocol.gateway import GatewayConfig


async def _serve(config: GatewayConfig) -> None:
    async with open_gateway(config) as port:
        print(CHILD_READY, port, flush=True)
        await in_thread(sys.stdin.buffer.read)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    logging.basicConfig(format="%(message)s")
    asyncio.run(_serve(msgspec.json.decode(sys.stdin.buffer.readline(), type=GatewayConfig)))
