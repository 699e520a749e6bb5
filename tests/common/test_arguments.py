"""The public functions and classes answer nonsense with an error that names the argument."""

import traceback
from enum import IntEnum

import pytest
from msgspec.structs import replace

import loba_common
from loba_common import (
    Discard,
    Draw,
    LayOff,
    MoveTop,
    PutDown,
    Ready,
    Reenter,
    Refusal,
    Rules,
    Swap,
    apply,
    legal_moves,
    new_game,
    view_of,
    with_options,
)
from loba_common.rules import OPTIONS
from loba_server.bots import choose
from tests.support.positions import BASIC

GAME = new_game(BASIC, 3, b"seed")
VIEW = view_of(GAME, GAME.turn)
NOT_CARDS = ["7H", "1s", "Joker", "", "7h 8h", 7, None, ["7h"], b"7h"]
NOT_FLAGS = [0, 1, "no", None]
NOT_SEATS = [-1, 3, True, 1.0, "0", (0,)]
NOT_RULES = ["basic", {}, None, Rules, GAME]
NOT_GAMES = [VIEW, None, BASIC]
WRONG_FIELDS = {
    "hand": ("7H",),
    "phase": "Draw",
    "seat": 3,
    "turn": -1,
    "dealer": 4,
    "seq": True,
    "counts": (),
    "scores": (0,),
    "out": (False,),
    "melds": (("7h", "8h", "9h"),),
}
NOT_VIEWS = [GAME, None, {"hand": ()}, replace(VIEW, stock=object())]
NOT_VIEWS += [replace(VIEW, **{field: value}) for field, value in WRONG_FIELDS.items()]

# For each callable, each argument: a right value, then wrong ones.
CALLS = {
    Draw: {"source": ["stock", "Stock", "", None, 0, ["stock"]]},
    Discard: {"card": ["7h", *NOT_CARDS]},
    PutDown: {
        "cards": [("7h", "8h", "9h"), "7h 8h 9h", None, {"7h"}, *([c] for c in NOT_CARDS)],
        "take": [True, *NOT_FLAGS],
    },
    LayOff: {
        "meld": [0, True, "0", 0.0, None],
        "card": ["joker", *NOT_CARDS],
        "end": ["low", "Low", "", False, 0],
        "take": [False, *NOT_FLAGS],
    },
    Swap: {"meld": [0, True, "0", 0.0, None], "card": ["7h", *NOT_CARDS]},
    MoveTop: {"to": ["bottom", "under", "", None, 0]},
    Reenter: {"accept": [False, *NOT_FLAGS]},
    Rules: {
        option: [allowed[0], True, None, 1.0, "10", "", -1, 10**9, [allowed[0]]]
        for option, allowed in OPTIONS.items()
    },
    new_game: {
        "rules": [BASIC, *NOT_RULES],
        "seats": [2, True, 2.0, "2", None],
        "seed": [b"", "seed", 7, None, [1]],
    },
    apply: {
        "game": [GAME, *NOT_GAMES],
        "seat": [GAME.turn, None, *NOT_SEATS],
        "move": [Draw("stock"), Ready, "draw", {"type": "draw"}, None, [Draw("stock")]],
    },
    view_of: {"game": [GAME, *NOT_GAMES], "seat": [None, *NOT_SEATS]},
    legal_moves: {"rules": [BASIC, *NOT_RULES], "view": [VIEW, *NOT_VIEWS]},
    with_options: {
        "rules": [BASIC, *NOT_RULES],
        "changes": [{"limit": 50}, [("limit", 50)], "limit=50", None, BASIC],
    },
    choose: {
        "level": ["easy", "Hard", "", None, 2, ["hard"]],
        "rules": [BASIC, *NOT_RULES],
        "view": [VIEW, *NOT_VIEWS, view_of(GAME, None), view_of(GAME, (GAME.turn + 1) % 3)],
        "log": [GAME.log, None, GAME, "log", [Draw("stock")], [{"kind": "drew"}]],
    },
}


@pytest.mark.parametrize(
    ("call", "name"),
    [(call, name) for call, arguments in CALLS.items() for name in arguments],
    ids=lambda each: getattr(each, "__name__", each),
)
def test_a_wrong_argument_is_named(call, name):
    right = {each: values[0] for each, values in CALLS[call].items()}
    call(**right)
    for wrong in CALLS[call][name][1:]:
        with pytest.raises((TypeError, ValueError), match=rf"\b{name}\b"):
            call(**right | {name: wrong})


def test_every_public_name_that_takes_arguments_is_tried():
    elsewhere = {"PRESETS", "Move", "Ready", "Undo", "AddSeat", "Stop", "View", "Refusal"}
    elsewhere.add("EndTurn")
    assert set(loba_common.__all__) - elsewhere <= {call.__name__ for call in CALLS}


@pytest.mark.parametrize(("field", "value"), WRONG_FIELDS.items())
def test_the_wrong_field_of_a_view_is_named(field, value):
    with pytest.raises(ValueError, match=rf"\.{field}\b"):
        legal_moves(BASIC, replace(VIEW, **{field: value}))


def test_near_types_that_mean_the_same_are_taken():
    number = IntEnum("number", {"none": 0, "three": 3, "fifty": 50})
    assert hash(PutDown(["7h", "8h", "9h"])) == hash(PutDown(("7h", "8h", "9h")))
    assert type(LayOff(number.none, "7h").meld) is type(Rules(limit=number.fifty).limit) is int
    assert new_game(BASIC, number.three, bytearray(b"seed")) == GAME
    assert view_of(GAME, number.none) == view_of(GAME, 0)
    assert choose("hard", BASIC, VIEW, list(GAME.log)) == choose("hard", BASIC, VIEW, GAME.log)


def test_a_refusal_that_nobody_catches_shows_what_it_is_about():
    with pytest.raises(Refusal) as caught:
        with_options(BASIC, {"limit": 5})
    assert str(caught.value) == "option_range"
    assert "option: limit\nlow: 10\n" in "".join(traceback.format_exception(caught.value))
    with pytest.raises(TypeError, match="reason"):
        Refusal(None)
