"""Games set up by hand, with cards written as text."""

from msgspec.structs import replace

from loba_common import PRESETS, Discard, Draw, PutDown, Refusal, Rules, apply, new_game
from loba_common.melds import Meld, kind_of
from loba_common.rules import BLOCKED_AFTER_TURNS

BASIC, ARGENTINA = PRESETS["basic"], PRESETS["argentina"]
_LENIENT = Rules(ace="both", max_jokers=2, pierna_jokers=1)


def cards(text):
    return tuple(text.split())


def put_down(text, *, take=False):
    return PutDown(cards(text), take)


def meld(text, owner=0):
    return Meld(owner, kind_of(_LENIENT, cards(text)), cards(text))


def position(*hands, rules=BASIC, mine=(), theirs=(), discard="2c", phase="play", **fields):
    """Seat 0 is to move. `mine` and `theirs` are what seats 0 and 1 melded in earlier turns."""
    hands = (*hands, "Kc")[: max(2, len(hands))]
    melds = (*(meld(text, 0) for text in mine), *(meld(text, 1) for text in theirs))
    game = replace(
        new_game(rules, len(hands), b"position"),
        hands=tuple(map(cards, hands)),
        melds=melds,
        melds_before_turn=len(melds),
        discards=cards(discard),
        phase=phase,
        turn=0,
        dealer=len(hands) - 1,
    )
    return replace(game, **fields)


def after(game, *moves):
    """Each move is made by the first seat that is awaited."""
    for move in moves:
        game = apply(game, game.awaited[0], move)
    return game


def after_idle_turn(game):
    """The player draws from the stock and throws the first card that is no joker."""
    game = after(game, Draw("stock"))
    return after(game, Discard(min(game.hands[game.turn], key=lambda card: card == "joker")))


def gone_out(*others, **fields):
    """Seat 0 has gone out without a bonus, and the others are left with these cards."""
    return after(position("2h", *others, mine=["5d 6d 7d"], **fields), Discard("2h"))


def blocked(first, *others, **fields):
    game = position(f"2h {first}", *others, turns_played=BLOCKED_AFTER_TURNS - 1, **fields)
    return after(game, Discard("2h"))


def outcome(function, *arguments):
    """What the call returns, or the reason for which it is refused."""
    try:
        return function(*arguments)
    except Refusal as refusal:
        return refusal.reason
