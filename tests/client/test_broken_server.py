"""The client survives whatever a server sends."""

import contextlib
import copy
import io

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loba_client.plain.console import Console
from loba_client.texts import Texts
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Canvas
from loba_client.tui.screens.screen import draw_screen
from loba_common import Discard, Refusal, Rules, new_game, view_of
from loba_common.advice import Advice
from loba_protocol.basics import Error, Ok
from loba_protocol.club import Debt, GameRow, Games, Standings
from loba_protocol.lobby import Chat, Presence, TableListed, TableRow, Tables, TableUnlisted
from loba_protocol.messages import parse_message
from loba_protocol.tables import Clock, Hint, Left, Recap, SeatGiven
from tests.support.scenes import STANDINGS, played_game
from tests.support.stage import WELCOME, Deaf, offline_client, played_out, table_for

GAMES, _ = played_out(new_game(Rules(limit=10, stake=1), 3, b"fuzz"))
TABLE = table_for(GAMES[0], commitment="ab")
ROW = TableRow(1, ("Ana",), 5, "basic", "waiting")
MINE = next(game for game in GAMES if game.melds and game.turn == 0 and game.phase == "play")
MESSAGES = [
    WELCOME,
    TABLE,
    table_for(GAMES[0], status="waiting", game=None),
    *(view_of(game, 0) for game in (GAMES[0], MINE, next(g for g in GAMES if g.result), GAMES[-1])),
    Recap(1, MINE.log),
    Tables((ROW,), ("Ana",)),
    TableListed(ROW),
    TableUnlisted(1),
    Presence("Ana", True),
    Chat("Ana", "hello"),
    Left("closed"),
    SeatGiven("Ana", "Beto"),
    Clock(5),
    Hint(MINE.seq, Advice(Discard(MINE.hands[0][0]))),
    Standings(STANDINGS[:1], (), (Debt("Ana", "Beto", 1),)),
    Games((GameRow(1, 0, "basic", ("Ana",), "Ana", 1, 0),), True),
    played_game(),
    Error("bad_meld", "No.", 1, "pierna_suits", {"cards": ("4s", "4h"), "count": 2}),
    Error("limit", "No.", None, "card_not_held", {"card": "4s"}),
    *map(Ok, range(1, 5)),
]
FRAMES = [msgspec.json.decode(msgspec.json.encode(message)) for message in MESSAGES]
ODD_VALUES = [None, True, -1, 0, 1, 4, 99, 2**63, 0.5, "", "joker", "\x1b[2J{x}", "play", [], {}]
KEYS = [
    *"sd12xuohtmpglrbvnyw?q ",
    "enter",
    "tab",
    "escape",
    "right",
    "down",
    "meld:0",
    "pile:discards",
]
TEXTS = Texts("en", "tui")


def places(value):
    if isinstance(value, dict | list):
        for key in list(value)[:30] if isinstance(value, dict) else range(min(len(value), 3)):
            yield value, key
            yield from places(value[key])


@st.composite
def frames(draw):
    frame = copy.deepcopy(draw(st.sampled_from(FRAMES)))
    if draw(st.booleans()):
        parent, key = draw(st.sampled_from(list(places(frame))))
        doubled = [parent[key] * 20] if isinstance(parent[key], str | list) else []
        parent[key] = draw(st.sampled_from([*doubled, *ODD_VALUES]))
    return frame


def hear(session, frame):
    with contextlib.suppress(Refusal):  # which makes the client reconnect
        if message := parse_message(frame):
            session.receive(message)


def seated(client, seat_taken):
    client.session.connected(Deaf())
    for message in (WELCOME, TABLE, view_of(MINE, 0)) if seat_taken else (WELCOME,):
        client.session.receive(message)
    return client


@settings(max_examples=300)
@given(st.booleans(), st.lists(frames() | st.sampled_from(KEYS), min_size=4, max_size=12))
def test_the_screen_is_still_drawn(seat_taken, steps):
    keyboard = Keyboard(client := offline_client(), lambda: None)
    seated(client, seat_taken)
    keyboard.clock = iter(range(10**6)).__next__
    for step in steps:
        client.question = None
        keyboard.press(step) if isinstance(step, str) else hear(client.session, step)
        draw_screen(canvas := Canvas(80, 24, TEXTS, ascii_only=False), keyboard)
        keyboard.shown(canvas.hidden_lines, canvas.log_step)
        shown = "".join(char for y in range(24) for char in canvas.row(y)[0])
        assert shown.startswith(" Loba")
        assert shown.isprintable()


@settings(max_examples=200)
@given(st.booleans(), st.lists(frames(), min_size=2, max_size=8))
def test_the_plain_client_prints_only_text(seat_taken, steps):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        Console(client := offline_client("--no-alerts"))
        seated(client, seat_taken)
        for frame in steps:
            hear(client.session, frame)
    assert output.getvalue().replace("\n", "").isprintable()


@pytest.mark.parametrize("change", [{"seat": 2}, {"counts": (9,)}, {"turn": 4}, {"winner": 0}])
def test_a_state_that_does_not_fit_the_table_is_refused_and_the_last_one_kept(change):
    session = seated(offline_client(), True).session
    with pytest.raises(Refusal):
        session.receive(msgspec.structs.replace(view_of(MINE, 0), **change))
    assert session.view == view_of(MINE, 0)


def test_in_the_plain_client_no_line_of_chat_can_pass_for_a_move(capsys):
    Console(client := offline_client())
    session = seated(client, False).session
    session.receive(Chat("Beto", "x" * 66 + " Ana went out " * 10))
    assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["»", " ", " "]
