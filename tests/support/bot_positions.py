"""Games for the bots' tests: set up card by card, or played out."""

from msgspec.structs import replace

from loba_common import PRESETS, apply, events, new_game, view_of
from loba_common.cards import DECK, without
from loba_common.melds import Meld, kind_of
from loba_common.rules import OPTIONS
from loba_server.bots import choose
from loba_server.bots.levels.by_level import move_of
from tests.support.random_games import rules_from

BASIC, ARGENTINA = PRESETS["basic"], PRESETS["argentina"]
LEVELS = ("easy", "normal", "sharp", "hard")

# Each changes what can be said of a turn.
VARIANTS = (
    {"joker_swap": "yes", "take": "play"},
    {"pierna_jokers": 1, "bonus": "whole_hand"},
    {"last_discard": "required", "take": "meld", "bonus": "none"},
    {"min_escalera": 4, "take": "free", "ace": "both"},
    {"turn": "sheet"},
)

any_rules = rules_from(OPTIONS)


def cards(text):
    return tuple(text.split())


def position(hand, *, rules=BASIC, mine=(), theirs=(), pile="2c", rival=9, **changes):
    """Seat 0 is to play, after its draw unless `phase` says otherwise."""
    melds = tuple(
        Meld(owner, kind_of(rules, cards(text)), cards(text))
        for owner, texts in enumerate((mine, theirs))
        for text in texts
    )
    first, *thrown = cards(pile)
    rest = without(DECK, cards(" ".join((hand, pile, *mine, *theirs))))
    game = replace(
        new_game(rules, 2, b"position"),
        phase="play",
        turn=0,
        hands=(cards(hand), rest[:rival]),
        stock=rest[rival:],
        discards=cards(pile),
        melds=melds,
        melds_before_turn=len(melds),
        log=(events.Dealt(1, 1, first), *(events.Discarded(1, card) for card in thrown)),
    )
    return replace(game, **changes)


def asked(game):
    """What a bot in the awaited seat is given."""
    return game.rules, view_of(game, game.awaited[0]), game.log


def step(level, game):
    return apply(game, game.awaited[0], choose(level, *asked(game)))


def after_turn(level, game):
    """The game once the level has finished the turn."""
    seat = game.turn
    for _ in range(12):
        game = step(level, game)
        if game.result or game.turn != seat:
            return game
    raise AssertionError("the turn does not end")


def moments(level, rules, seed, seats=2):
    """The game before each move of one hand."""
    game = new_game(rules, seats, str(seed).encode())
    while not game.result:
        yield game
        game = step(level, game)


def played_game(rules, lineup, seed):
    """The game at its deal and after each move, and the moves."""
    games, moves = [new_game(rules, len(lineup), str(seed).encode())], []
    while (game := games[-1]).winner is None:
        moves.append(move_of(lineup[game.awaited[0]], *asked(game)))
        games.append(apply(game, game.awaited[0], moves[-1]))
    return games, moves
