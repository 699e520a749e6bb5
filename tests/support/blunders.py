"""Games that seat 0 loses on purpose, against a player who does as the coach would."""

from functools import cache
from itertools import count

from loba_common import Discard, Draw, Ready, with_options
from loba_common.cards import JOKER
from loba_common.game import apply, new_game
from loba_common.plays import melds_in
from loba_common.scoring import hand_points
from loba_common.shuffle import seed_from
from loba_protocol.club import PastGame
from loba_server.bots.levels import hard
from loba_server.bots.levels.by_level import move_of
from tests.support.bot_positions import BASIC, asked

RULES = with_options(BASIC, {"max_hands": 3})


def leaves_a_card_that_makes_a_meld(game, best):
    hand, top = game.hands[0], game.discards[-1:]
    if game.phase == "draw" and not best.goes_out and not melds_in(RULES, hand):
        natural = [meld for meld in melds_in(RULES, hand + top) if JOKER not in meld]
        # To leave a cheap meld can be a fair choice.
        dear = any(hand_points(RULES, meld) >= 30 for meld in natural)
        return [Draw("stock")] if dear and best.throw else None
    return None


def breaks_up_its_only_meld(game, best):
    melds = melds_in(RULES, game.hands[0])
    early = game.phase == "play" and len(game.hands[0]) > 6  # later it would also miss a way out
    if early and not best.goes_out and len(melds) == 1 and JOKER not in melds[0]:
        return [Discard(melds[0][1])] if game.hands[0].count(melds[0][1]) == 1 else None
    return None


def does_not_go_out_with_the_bonus(game, best):
    if best.goes_out and not best.throw:
        thrown = next(card for card in game.hands[0] if card != JOKER)
        return [Draw("stock") if game.phase == "draw" else Discard(thrown)]
    return None


BLUNDERS = leaves_a_card_that_makes_a_meld, breaks_up_its_only_meld, does_not_go_out_with_the_bonus


def _played(secret):
    games, moves, made = [new_game(RULES, 2, seed_from(secret, ("", "")))], [], {}
    while (game := games[-1]).winner is None:
        seat, best = game.awaited[0], None if game.result else hard.turn(*asked(game))
        steps = best.moves if best else [Ready()]
        for blunder in BLUNDERS if best and seat == 0 else ():
            if blunder not in made and (instead := blunder(game, best)):
                made[blunder], steps = game.seq, instead
                break
        for step in steps:
            moves.append((seat, step))
            games.append(apply(games[-1], seat, step))
    return games, tuple(moves), made


def thrown(rules, seed):
    """The game at each move, and the moves, where seat 0 makes the worst choice every time."""
    games, moves = [new_game(rules, 2, f"thrown {seed}".encode())], []
    while (game := games[-1]).winner is None:
        seat = game.awaited[0]
        if game.result:
            steps = [move_of("hard", *asked(game))]
        else:
            steps = hard.judge(*asked(game)).choices()[0 if seat else -1].turn.moves
        for step in steps:
            moves.append(step)
            games.append(apply(games[-1], seat, step))
    return games, moves


@cache
def lost_on_purpose():
    """By three known blunders: the game at each move, its record, and the `seq` of each."""
    for secret in map(str, count()):
        games, moves, made = _played(secret)
        if len(made) == len(BLUNDERS) and games[-1].winner == 1:
            record = PastGame(1, RULES, ("Ana", "Beto"), secret, ("", ""), 0, moves, False)
            return games, record, made
    raise AssertionError
