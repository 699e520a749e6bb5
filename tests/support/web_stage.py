"""The real gateway in this process, in front of a prepared table. The real rules answer moves."""

import asyncio
from contextlib import asynccontextmanager, suppress

from msgspec.structs import replace

from loba_client.web.gateway import open_gateway
from loba_common import Move, Refusal, apply, view_of
from loba_protocol.basics import Notice, Ok
from loba_protocol.errors import error_for
from loba_protocol.features import FEATURES
from loba_protocol.framing import FrameReader, encode
from loba_protocol.gateway import GatewayConfig
from loba_protocol.people import Hello
from loba_protocol.requests import parse_request
from loba_protocol.tables import Recap
from tests.support.stage import WELCOME, table_for

KEY = "the-key"


class WebStage:
    def __init__(self):
        self.game = self.table = None
        self.requests = []
        self.answers = {}  # by the type of a request, the message that it brings
        self.news = []  # told to whoever comes in
        self.guest_address = "192.0.2.7"
        self.address = ""  # for a browser
        self.links = []
        self.asked = asyncio.Event()  # for a moment, at each request
        self.ignored = ()  # kinds of request that get no answer
        self.stalled = False  # a move gets only the notice that says so

    @property
    def moves(self):
        return [request for request in self.requests if isinstance(request, Move)]

    def say(self, *messages):
        for link in self.links:
            link.write(b"".join(map(encode, messages)))

    def set_table(self, game, table=None):
        self.game, self.table = game, table or table_for(game)
        self.say(*self._place())

    def clear(self):
        self.game = self.table = None
        self.answers.clear()
        self.news.clear()

    def other_plays(self, seat, move):
        self.game = apply(self.game, seat, move)
        self.say(view_of(self.game, self.table.you))

    def _place(self):
        if self.game is None:
            return [self.table] if self.table else []
        recap = Recap(self.game.hand_no, self.game.log)
        return [self.table, recap, view_of(self.game, self.table.you)]

    async def serve(self, reader, writer):
        frames = FrameReader()
        with suppress(OSError):
            while data := await reader.read(4096):
                frames.feed(data)
                while frame := frames.next_frame():
                    answers = self._answer(parse_request(frame), frame["id"], writer)
                    writer.write(b"".join(map(encode, answers)))
        self.links = [link for link in self.links if link is not writer]
        writer.close()

    def _answer(self, request, request_id, writer):
        self.requests.append(request)
        self.asked.set()
        self.asked.clear()
        if isinstance(request, self.ignored):
            return
        if isinstance(request, Hello):
            self.links.append(writer)
            welcome = replace(WELCOME, features=FEATURES, addresses=("192.168.100.200:7777",))
            yield replace(welcome, table=self.table and self.table.table)
            yield from self._place()
            yield from self.news
        elif isinstance(request, Move) and self.stalled:
            yield Notice("disk_stalled")
            return
        elif isinstance(request, Move):
            try:
                self.game = apply(self.game, 0, request)
            except Refusal as refusal:
                yield error_for(refusal, request_id)
                return
            yield view_of(self.game, 0)
        elif type(request) in self.answers:
            yield self.answers[type(request)]
        yield Ok(request_id)

    async def pipe(self, reader, writer):
        """As the server does for a browser."""
        to_read, to_write = await asyncio.open_connection("127.0.0.1", self.gateway_port)
        to_write.write(f"{KEY} {self.guest_address}\n".encode())
        await asyncio.gather(_copy(reader, to_write), _copy(to_read, writer))


async def _copy(reader, writer):
    with suppress(OSError, asyncio.CancelledError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@asynccontextmanager
async def open_web_stage(game=None, names=()):
    stage = WebStage()
    if game:
        stage.set_table(game)
    server = await asyncio.start_server(stage.serve, "127.0.0.1", 0)
    pipe = await asyncio.start_server(stage.pipe, "127.0.0.1", 0)
    stage.address = f"127.0.0.1:{pipe.sockets[0].getsockname()[1]}"
    try:
        config = stage.config = GatewayConfig(*server.sockets[0].getsockname(), KEY, names)
        async with open_gateway(config) as stage.gateway_port:
            yield stage
    finally:
        server.close()
        pipe.close()
