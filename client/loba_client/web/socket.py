"""One page's WebSocket: taps in, frames out. When it closes, so does the page's link."""

import asyncio
import json
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import TypeVar

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from loba_client.tasks import first_of
from loba_client.web import limits
from loba_client.web.big_screen import BigScreen
from loba_client.web.files import browser_language
from loba_client.web.host_page import HostPage
from loba_client.web.pacing import Pacer
from loba_client.web.player_tab import PlayerTab
from loba_client.web.tab import Arrival, Tab
from loba_client.web.transfers import Transfers
from loba_client.web.wire import Opening, Tap
from loba_protocol.gateway import GatewayConfig

T = TypeVar("T")
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "CrOS", "Linux")


async def serve_page(
    request: web.BaseRequest,
    config: GatewayConfig,
    address: str,
    pacer: Pacer,
    transfers: Transfers,
) -> web.WebSocketResponse:
    # Compression would cost each page more memory than all the rest.
    socket = web.WebSocketResponse(
        heartbeat=limits.SILENCE_SECONDS,
        max_msg_size=limits.MESSAGE_BYTES,
        compress=False,
        autoping=False,
    )
    await socket.prepare(request)
    reader = _Reader(socket, request.transport)
    try:
        async with asyncio.timeout(limits.OPENING_SECONDS):
            opening = await reader.next(Opening)
        language, device = browser_language(request), _kind_of_device(request)
        arrival = Arrival(config, address, request.host, language, device, opening)
        tab: Tab
        if opening.host and ip_address(address).is_loopback:
            tab = HostPage(arrival, transfers)
        else:
            tab = BigScreen(arrival) if opening.tv else PlayerTab(arrival)
        await first_of(tab.run(), _hear_taps(reader, tab), _send_frames(socket, tab, pacer))
    except (json.JSONDecodeError, msgspec.DecodeError, RecursionError):
        await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"not a message of the page")
    except (TimeoutError, ConnectionError):
        pass
    return socket


def _kind_of_device(request: web.BaseRequest) -> str:
    """Only a label, by which a person tells their devices apart."""
    agent = request.headers.get("User-Agent", "")
    return next((kind for kind in _DEVICES if kind in agent), "")


def _bounded(digits: str) -> int:
    """Whatever is longer fits no message to the server."""
    return int(digits[:18])


class _Reader:
    """Slows a page that sends too much of anything, pings too."""

    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport | None) -> None:
        self._socket, self._transport = socket, transport
        self._rested_at = 0.0

    async def next(self, kind: type[T]) -> T:
        while True:
            await self._rest()
            message = await self._socket.receive()
            if message.type is WSMsgType.TEXT:
                # A browser's text may hold half an emoji, which msgspec refuses.
                text = json.dumps(json.loads(message.data, parse_int=_bounded), ensure_ascii=False)
                return msgspec.json.decode(text.encode(errors="replace"), type=kind)
            if message.type is WSMsgType.PING:
                await self._socket.pong(message.data)
            elif message.type is not WSMsgType.PONG:
                raise ConnectionResetError

    async def _rest(self) -> None:
        now, each = time.monotonic(), 1 / limits.MESSAGES_A_SECOND
        self._rested_at = max(self._rested_at, now) + each
        if (seconds := self._rested_at - now - limits.MESSAGE_BURST * each) <= 0:
            await asyncio.sleep(0)
        elif self._transport:
            self._transport.pause_reading()  # aiohttp would queue empty frames without end
            await asyncio.sleep(seconds)
            self._transport.resume_reading()


async def _hear_taps(reader: _Reader, tab: Tab) -> None:
    while True:
        tab.hear_tap(await reader.next(Tap))


async def _send_frames(socket: web.WebSocketResponse, tab: Tab, pacer: Pacer) -> None:
    """A slow page gets fewer frames, not a backlog: each is drawn from the state as it is."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(limits.BEAT_SECONDS):
                await tab.news.wait()
                if not tab.urgent.is_set():
                    await first_of(tab.urgent.wait(), pacer.turn())
        urgent, began = tab.urgent.is_set(), time.perf_counter()
        frame = msgspec.json.encode(tab.frame())
        if not urgent:
            pacer.spent(time.perf_counter() - began)
        await socket.send_frame(frame, WSMsgType.TEXT)
