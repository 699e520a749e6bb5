"""What a client makes of a later server, and of a broken one."""

import pytest
from msgspec import to_builtins

from loba_common.events import Drew
from loba_protocol.framing import decode, encode
from loba_protocol.messages import Clock, GameRow, Games, Standing, Welcome, parse_message
from tests.support.positions import outcome
from tests.support.samples import MESSAGES, RULES, STATE, TABLE, tag_of

SAMPLE = {tag_of(message): message for message in MESSAGES}


def changed(message, **fields):
    return decode(encode(message, **to_builtins(fields))[4:])


@pytest.mark.parametrize("frame", [{"type": "confetti"}, {}, {"type": {}}, {"type": "hello"}])
def test_an_unknown_type_is_skipped(frame):
    assert parse_message(frame) is None


def test_unknown_events_are_dropped():
    events = [{"kind": "sneezed"}, {"kind": "drew", "seat": 1}, {"kind": []}, {}, 7]
    assert parse_message(changed(STATE, events=events)).events == (Drew(1),)


def test_a_preset_that_cannot_be_read_is_dropped_and_is_not_the_default():
    presets = {"wild": {"ace": "wild"}, "house": RULES}
    welcome = parse_message(changed(SAMPLE["welcome"], presets=presets, default_preset="wild"))
    assert (welcome.presets, welcome.default_preset) == ({"house": RULES}, "house")


@pytest.mark.parametrize("tag", ["table", "game"])
def test_unknown_options_and_values_are_listed_and_the_others_kept(tag):
    rules = {"ace": "wild", "limit": 5000, "wolves": 2, "stake": 7}
    message = parse_message(changed(SAMPLE[tag], rules=rules))
    assert (message.unknown_rules, message.rules.stake) == (("ace", "limit", "wolves"), 7)
    assert b"unknown_rules" not in encode(message)


def test_a_game_with_an_unknown_move_has_no_moves_to_replay():
    moves = [[0, {"type": "undo"}], [0, {"type": "howl"}]]
    game = parse_message(changed(SAMPLE["game"], moves=moves, more=True))
    assert (game.moves, game.more, game.unknown_rules) == ((), False, ("moves",))


def test_unknown_words_become_the_nearest_known_ones():
    assert parse_message({"type": "left", "why": "eaten"}).why == "closed"
    bot = {"name": "Bot 1", "bot": True, "connected": True, "level": "wolf"}
    table = parse_message(changed(TABLE, status="napping", players=[bot]))
    assert (table.status, table.players[0].level) == ("playing", "normal")
    row = to_builtins(SAMPLE["table_listed"].row) | {"status": "napping"}
    assert parse_message({"type": "table_listed", "row": row}).row.status == "playing"
    assert parse_message({"type": "tables", "tables": [row]}).tables[0].status == "playing"


def test_a_hint_outlives_an_unknown_reason_but_not_an_unknown_move():
    advice = {"move": {"type": "discard", "card": "Kc"}, "why": "hunch"}
    assert parse_message(changed(SAMPLE["hint"], advice=advice)).advice.why == "throw_weakest"
    advice["move"] = {"type": "howl"}
    assert parse_message(changed(SAMPLE["hint"], advice=advice)) is None


def test_a_hint_outlives_an_unknown_runner_up():
    advice = {"move": {"type": "undo"}, "why": "meld", "runner_up": {"type": "howl"}}
    assert parse_message(changed(SAMPLE["hint"], advice=advice)).advice.runner_up is None


def test_a_tournament_may_have_bots_of_an_unknown_level():
    plan = to_builtins(SAMPLE["tournament"].plan) | {"bots": "wolf"}
    assert parse_message(changed(SAMPLE["tournament"], plan=plan)).plan.bots == "normal"


def test_a_meld_may_be_longer_or_of_another_kind():
    melds = [{"owner": 0, "kind": "ronda", "cards": ["7h"] * 14}]
    (meld,) = parse_message(changed(STATE, melds=melds)).melds
    assert (meld.kind, meld.cards) == ("escalera", ("7h",) * 14)


def test_a_server_may_send_the_core_fields_alone():
    frame = {"type": "welcome", "protocol": 1, "name": "Ana", "token": "t"}
    assert parse_message(frame) == Welcome(1, "Ana", "t")


@pytest.mark.parametrize(
    ("message", "fields"),
    [
        (STATE, {"turn": 5}),
        (STATE, {"turn": -1}),
        (STATE, {"phase": "nap"}),
        (STATE, {"hand": ["\x1b[2J"]}),
        (STATE, {"melds": [{"owner": 0, "kind": "pierna", "cards": []}]}),
        (STATE, {"events": [{"kind": "drew"}]}),
        (TABLE, {"you": 2}),
        (TABLE, {"host": 2}),
        (TABLE, {"rules": 7}),
        (TABLE, {"status": 7}),
        (TABLE, {"players": [{"name": "Ana", "bot": False, "connected": True}] * 6}),
        (Games((), more=False), {"games": [GameRow(1, 2**40, "basic", (), "Ana", 1, 0)]}),
        (Clock(1), {"seconds": float("nan")}),
        (Clock(1), {"seconds": float("inf")}),
    ],
)
def test_nonsense_is_refused(message, fields):
    assert outcome(parse_message, changed(message, **fields)) == "bad_field"


@pytest.mark.parametrize(("hands", "expected"), [(4, 2.5), (0, 0)])
def test_points_a_hand(hands, expected):
    assert Standing("Ana", 1, 0, hands, 10, 0).points_a_hand == expected
