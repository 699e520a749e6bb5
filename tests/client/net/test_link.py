"""Getting to a server and staying there, against servers that misbehave."""

import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from loba_client.net.link import ANSWER_SECONDS
from loba_client.net.reconnect import DEAD_LINK_SECONDS
from loba_client.texts import ProblemError, Texts
from loba_common import Rules, new_game, view_of
from loba_common.shuffle import commitment_to, seed_from
from loba_protocol.basics import Error, Ok
from loba_protocol.club import PastGame
from loba_protocol.framing import FrameReader, encode
from loba_protocol.limits import PING_SECONDS
from tests.support.display import PATIENCE_SECONDS, in_asyncio, skip
from tests.support.stage import WELCOME, played_out, position, table_for
from tests.support.tls import key
from tests.support.window import Window

GAME = position("6s 7s 8s 2h")


class Caller:
    """A client's connection, from the server's end."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self._frames = reader, writer, FrameReader()

    async def hear(self, kind):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (frame := self._frames.next_frame() or {}).get("type") != kind:
                if not frame:
                    data = await self.reader.read(4096)
                    assert data
                    self._frames.feed(data)
        return frame

    def say(self, *messages):
        self.writer.write(b"".join(map(encode, messages)))

    async def seat(self, game=GAME):
        hello = await self.hear("hello")
        self.writer.write(encode(WELCOME, table=1))
        self.say(table_for(game), view_of(game, 0))
        return hello


@asynccontextmanager
async def called():
    """Yields a window, and a function that gives its next connection."""
    callers = asyncio.Queue()
    server = await asyncio.start_server(
        lambda *ends: callers.put_nowait(ends), "127.0.0.1", 0, ssl=key().context
    )
    answered = []

    async def answer():
        answered.append(Caller(*await asyncio.wait_for(callers.get(), PATIENCE_SECONDS)))
        return answered[-1]

    try:
        async with Window(
            f"127.0.0.1:{server.sockets[0].getsockname()[1]}", "--name=Ana"
        ) as window:
            yield window, answer
    finally:
        server.close()
        for caller in answered:
            caller.writer.close()


def sentence(caught):
    return Texts("en")(caught.value.words)


@in_asyncio
async def test_a_refused_connection_gets_a_sentence():
    with socket.socket() as unheard, pytest.raises(ProblemError) as caught:
        unheard.bind(("127.0.0.1", 0))
        async with Window(f"127.0.0.1:{unheard.getsockname()[1]}") as window:
            await window.running
    assert "check the port, and that loba-server is running" in sentence(caught)


@in_asyncio
async def test_silence_gets_a_sentence_within_five_seconds():
    assert ANSWER_SECONDS <= 4
    with pytest.raises(ProblemError) as caught:
        async with called() as (window, answer):
            await (await answer()).hear("hello")
            skip(ANSWER_SECONDS)
            await window.running
    assert "said nothing" in sentence(caught)


@pytest.mark.parametrize("reply", [b"HTTP/1.1 400 Bad Request\r\n", b"\0\0\0\1\xc1", b""])
@in_asyncio
async def test_another_program_on_the_port_gets_a_sentence(reply):
    with pytest.raises(ProblemError) as caught:
        async with called() as (window, answer):
            caller = await answer()
            await caller.hear("hello")
            caller.writer.write(reply)
            caller.writer.close()
            await window.running
    assert "is not a Loba server" in sentence(caught)


@in_asyncio
async def test_a_dead_link_is_found_and_the_move_in_flight_is_sent_again_with_its_seq():
    assert DEAD_LINK_SECONDS <= 15
    async with called() as (window, answer):
        await (first := await answer()).seat()
        await window.until("Your turn")
        await window.press("4 s")
        draw = await first.hear("draw")
        skip(PING_SECONDS)
        await first.hear("ping")
        skip(DEAD_LINK_SECONDS - PING_SECONDS)
        await window.until("link to the server is lost")
        hello = await (second := await answer()).seat()
        assert hello["token"] == WELCOME.token
        assert (await second.hear("draw"))["seq"] == draw["seq"] == GAME.seq
        await window.until("Connected again")
        assert window.raised == ["2♥"]


@in_asyncio
async def test_a_move_that_did_arrive_is_not_sent_again():
    async with called() as (window, answer):
        await (first := await answer()).seat()
        await window.until("Your turn")
        await window.press("s")
        await first.hear("draw")
        first.writer.close()
        await (await answer()).seat(position("6s 7s 8s 2h 2c", phase="play", seq=GAME.seq + 1))
        await window.until("Tab shows it")
        assert not window.session.outbox.busy


@in_asyncio
async def test_an_unknown_token_leads_to_the_lobby():
    async with called() as (window, answer):
        await (first := await answer()).seat()
        await window.until("Your turn")
        first.writer.close()
        await (second := await answer()).hear("hello")
        second.say(Error("bad_token", "No.", 0, "bad_token"))
        third = await answer()
        assert "token" not in await third.hear("hello")
        third.say(WELCOME)
        await window.until("Your seat at that table is gone")
        assert "No tables yet" in window.text


@in_asyncio
async def test_nonsense_in_mid_game_is_told_and_retried():
    async with called() as (window, answer):
        await (first := await answer()).seat()
        await window.until("Your turn")
        first.writer.write(b"\xff\xff\xff\xff")
        await window.until("makes no sense")
        skip(2)
        await (await answer()).seat()
        await window.until("Connected again")


@in_asyncio
async def test_a_window_that_was_replaced_asks_before_it_takes_the_seat_back():
    async with called() as (window, answer):
        await (first := await answer()).seat()
        first.say(Error("replaced", "Elsewhere.", None, "replaced"))
        await window.click("Play as Ana in this window")
        assert (await (await answer()).seat())["token"] == WELCOME.token


@in_asyncio
async def test_a_server_that_comes_back_as_another_release_says_so():
    async with called() as (window, answer):
        await (first := await answer()).seat()
        await window.until("Your turn")
        first.writer.close()
        (await answer()).say(Error("bad_protocol", "No.", 0, "bad_protocol", {"protocol": 2}))
        await window.until("speaks protocol 2")


@in_asyncio
async def test_randomness_that_another_window_replaced_during_a_break_is_no_cheating():
    secret, entropy, rules = "ab" * 32, ("ff", ""), Rules(max_hands=1)
    games, moves = played_out(new_game(rules, 2, seed_from(secret, entropy)))
    table = table_for(games[0], commitment=commitment_to(secret))
    async with called() as (window, answer):
        await (first := await answer()).hear("hello")
        first.say(replace(WELCOME, table=1), replace(table, status="waiting", game=None))
        first.say(Ok((await first.hear("entropy"))["id"]))
        await window.answered()
        first.writer.close()
        await (second := await answer()).hear("hello")
        players = replace(table.players[0], entropy=entropy[0]), table.players[1]
        second.say(replace(WELCOME, table=1), replace(table, players=players))
        second.say(view_of(games[-1], 0))
        asked = await second.hear("get_game")
        second.say(PastGame(1, rules, ("Ana", "Beto"), secret, entropy, 0, moves, False))
        second.say(Ok(asked["id"]))
        await window.until(lambda: window.session.audit.verdict)
        assert window.session.audit.verdict == "consistent"
