"""One page's WebSocket: taps in, frames out. When it closes, so does the page's link."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from loba_client.tasks import first_of
from loba_client.web import limits
from loba_client.web.big_screen import BigScreen
from loba_client.web.files import browser_language
from loba_client.web.player_tab import PlayerTab
from loba_client.web.tab import Arrival, Tab
from loba_client.web.wire import Opening, Tap
from loba_protocol.gateway import GatewayConfig

_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "CrOS", "Linux")


async def serve_page(
    request: web.BaseRequest, config: GatewayConfig, address: str
) -> web.WebSocketResponse:
    # Compression would cost each page more memory than all the rest.
    socket = web.WebSocketResponse(
        heartbeat=limits.SILENCE_SECONDS, max_msg_size=limits.MESSAGE_BYTES, compress=False
    )
    await socket.prepare(request)
    try:
        async with asyncio.timeout(limits.OPENING_SECONDS):
            opening = msgspec.json.decode(await _next_text(socket), type=Opening)
        language, device = browser_language(request), _kind_of_device(request)
        arrival = Arrival(config, address, request.host, language, device, opening)
        tab = BigScreen(arrival) if opening.tv else PlayerTab(arrival)
        await first_of(tab.run(), _hear_taps(socket, tab), _send_frames(socket, tab))
    except (msgspec.DecodeError, RecursionError):
        await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"not a message of the page")
    except (TimeoutError, ConnectionError):
        pass
    return socket


def _kind_of_device(request: web.BaseRequest) -> str:
    """Only a label, by which a person tells their devices apart."""
    agent = request.headers.get("User-Agent", "")
    return next((kind for kind in _DEVICES if kind in agent), "")


async def _next_text(socket: web.WebSocketResponse) -> str:
    message = await socket.receive()
    if message.type is not WSMsgType.TEXT:
        raise ConnectionResetError
    return str(message.data)


async def _hear_taps(socket: web.WebSocketResponse, tab: Tab) -> None:
    clock, each = asyncio.get_running_loop().time, 1 / limits.MESSAGES_A_SECOND
    rested_at = clock()
    while True:
        tab.tapped(msgspec.json.decode(await _next_text(socket), type=Tap))
        rested_at = max(rested_at, clock()) + each
        await asyncio.sleep(max(0, rested_at - clock() - limits.MESSAGE_BURST * each))


async def _send_frames(socket: web.WebSocketResponse, tab: Tab) -> None:
    """A slow page gets fewer frames, not a backlog: each is drawn from the state as it is."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(limits.BEAT_SECONDS):
                await tab.news.wait()
        await socket.send_frame(msgspec.json.encode(tab.frame()), WSMsgType.TEXT)
