"""Plays the hands that a network learns from, each with the turns that it might have played."""

import random
from typing import NamedTuple

import numpy as np

from loba_common import PRESETS, Draw, with_options
from loba_common.cards import JOKER
from loba_common.game import apply, new_game
from loba_common.scoring import hand_points
from loba_common.view import view_of
from loba_server.bots.levels import normal
from loba_server.bots.levels.by_level import move_of
from loba_server.bots.levels.hard import TurnJudge
from loba_server.bots.network.forecast import BONUS, Forecast
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.pairs import pairs_for
from loba_server.bots.search.planner import fitting

SEAT_SHARES = {2: 76, 3: 9, 4: 12, 5: 3}
# The shares of easy, normal and hard rivals. Beginners alone would not end a hand.
FIRST_RIVALS, ONE_RIVAL, MORE_RIVALS = (50, 50, 0), (4, 10, 86), (20, 35, 45)
VARIANTS = (
    {"take": "free", "bonus": "whole_hand"},
    {"take": "meld", "bonus": "last_card"},
    {"take": "play", "bonus": "none"},
    {"take": "free", "bonus": "last_card", "min_escalera": 4},
    {"bonus": "whole_hand", "last_discard": "required", "pierna_jokers": 1},
)
VARIED, FORKED, FORCED_KEPT = 0.08, 0.5, 0.2  # the shares of hands, of choices, and of plain draws
NOISE, FORK_NOISE = 0.01, 0.08  # as parts of the points that outputs are fitted in
UNITS = {"zero": 10, "face": 20}
UNKNOWN = (np.nan,) * len(Forecast._fields)
HIDDEN_FACTS = 4


class Lessons(NamedTuple):
    """A row for each choice that was made, and for each end of a hand."""

    features: np.ndarray
    endings: np.ndarray  # where the row is one
    hidden: np.ndarray  # of the next player's cards
    follows: np.ndarray  # the seat's next row. A last row has its own number
    forks: np.ndarray  # four rows: a choice and the seat's next turn, then those of the other way


def joined(parts):
    starts = np.cumsum([0, *(len(part.follows) for part in parts)])
    moved = (
        part._replace(follows=part.follows + start, forks=part.forks + start)
        for part, start in zip(parts, starts, strict=False)
    )
    return Lessons(*map(np.concatenate, zip(*moved, strict=True)))


class Hand:
    def __init__(self, preset, network, seed, beginner):
        self.network, self.dice = network, random.Random(seed)
        rules = PRESETS[preset]
        if self.dice.random() < VARIED:
            rules = with_options(rules, self.dice.choice(VARIANTS))
        (seats,) = self.dice.choices(list(SEAT_SHARES), SEAT_SHARES.values())
        shares = FIRST_RIVALS if beginner else ONE_RIVAL if seats == 2 else MORE_RIVALS
        self.levels = ["hard", *self.dice.choices(("easy", "normal", "hard"), shares, k=seats - 1)]
        self.deal, self.unit = new_game(rules, seats, seed.encode()), UNITS[rules.number_cards]
        self.rows, self.follows, self.ends_a_turn, self.forks = [], [], [], []

    def lessons(self):
        game, last = self.deal, {}
        while not game.result:
            seat, (moves, choice, others) = game.turn, self._decide(game)
            after = _after(game, moves)
            if choice:
                last[seat] = self._note_choice(last.get(seat), choice, after, seat)
            if others and self.dice.random() < FORKED:
                self.forks.append((last[seat], self._fork(game, self._pick(others, FORK_NOISE))))
            game = after
        for seat, row in last.items():
            self._note_ending(row, game, seat)
        if not self.rows:  # it ended before `hard` had a turn
            return None
        width = len(self.rows[0][0])
        features, endings, hidden = zip(*self.rows, strict=True)
        forks = [(a, self._next_turn(a), b, self._next_turn(b)) for a, b in self.forks]
        return Lessons(
            np.float32([row or (0,) * width for row in features]).astype(np.float16),
            np.float32(endings),
            np.float16(hidden),
            np.int64(self.follows),
            np.int64(forks).reshape(-1, 4),
        )

    def _fork(self, game, choice):
        """The other way meets the same hidden cards and draws, so little luck parts the two."""
        seat, game = game.turn, _after(game, choice.turn.moves)
        first = row = self._note_choice(None, choice, game, seat)
        while not game.result:
            mover, (moves, choice, _) = game.turn, self._decide(game, in_a_fork=True)
            game = _after(game, moves)
            if mover == seat and choice and choice.turn.moves != (Draw("stock"),):
                self._note_choice(row, choice, game, seat)
                return first
        self._note_ending(row, game, seat)
        return first

    def _decide(self, game, in_a_fork=False):
        """The moves, and where `hard` weighed them, its choice and the others."""
        rules, view, level = game.rules, view_of(game, game.turn), self.levels[game.turn]
        if level == "normal":
            return normal.turn(rules, view, game.log).moves, None, []
        if level == "easy":
            return (move_of(level, rules, view, game.log),), None, []
        forced = view.phase == "draw" and rules.take == "meld" and not _pairs(game, view.discard)
        if forced and (in_a_fork or self.dice.random() > FORCED_KEPT):
            return (Draw("stock"),), None, []
        situation = Situation(rules, view, Memory(view, game.log))
        found = TurnJudge(situation, self.network, lambda forecast: forecast.margin).choices()
        choice = self._pick(found, NOISE)
        return choice.turn.moves, choice, [each for each in found if each is not choice]

    def _pick(self, choices, noise):
        # A rare large dose reaches what the network wrongly shuns.
        spread = noise * self.unit * (8 if self.dice.random() < noise else 1)
        return max(choices, key=lambda choice: choice.worth + self.dice.gauss(0, spread))

    def _note_choice(self, before, choice, game, seat):
        row = choice.features, UNKNOWN, _hidden(game, choice.turn.throw)
        return self._note(before, row, choice.turn.moves != (Draw("stock"),))

    def _note_ending(self, before, game, seat):
        own, points = game.result.points[seat], game.result.points
        rivals = (sum(points) - own) / (len(points) - 1)
        ending = Forecast(0, 0, 0, own - rivals, own)
        if game.result.went_out == seat:
            ending = Forecast(own == BONUS, own != BONUS, rivals, 0, 0)
        self._note(before, (None, ending, _hidden(game, None)), True)

    def _note(self, before, row, ends_a_turn):
        number = len(self.rows)
        self.rows.append(row)
        self.follows.append(number)
        self.ends_a_turn.append(ends_a_turn)
        if before is not None:
            self.follows[before] = number
        return number

    def _next_turn(self, row):
        row = self.follows[row]
        return row if self.ends_a_turn[row] else self._next_turn(row)


def _after(game, moves):
    seat = game.turn
    for move in moves:
        game = apply(game, seat, move)
    return game


def _pairs(game, card):
    """How many that go with the card are held by the player whose turn it is."""
    hand = game.hands[game.turn]
    return card == JOKER or sum(a in hand and b in hand for a, b in pairs_for(game.rules, card))


def _hidden(game, thrown):
    """Whether the next player can meld the discard, and of their cards: the points, how many
    fit the table, and how many are in melds."""
    if game.result or not thrown:
        return (np.nan,) * HIDDEN_FACTS
    rules, hand = game.rules, game.hands[game.turn]

    fits = fitting(rules, game.melds)
    return (
        min(1, _pairs(game, thrown)),
        hand_points(rules, hand) / UNITS[rules.number_cards] / 2,
        sum(card in fits for card in hand) / 2,
        sum(_pairs(game, card) for card in hand) / 6,
    )
