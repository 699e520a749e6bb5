"""What the coach says in real games, put into each language and handed to the checker."""

from collections import Counter

from loba_client.model.play import coaching
from loba_client.texts import LANGUAGES, Texts
from loba_common import Draw, apply, view_of
from loba_server.bots.coach import hints
from loba_server.bots.coach import review as reviewing
from tests.support.coach_check import check, particulars

NAMES = ("Ana", "Beto", "Caro", "Dani", "Eli")


def read_hint(game, advise=hints.advise):
    """Counts the hint by its first move, and each of its sentences by its kind."""
    view = view_of(game, game.turn)
    advice = advise(game.rules, view, game.log)
    turns = filter(None, (advice.turn, advice.next_best))
    return _read(game, coaching.hint_words(advice, view, NAMES), *turns)


def read_review(games, moves):
    tally = Counter()
    for mistake in reviewing.review(games, moves).mistakes:
        played, better = coaching.what_was_played(mistake), coaching.what_was_better(mistake, NAMES)
        words = coaching.in_a_row([played, better])
        tally += _read(games[mistake.seq - 1], words, mistake.better, mistake.played)
    return tally


def _read(game, words, *turns):
    english, *others = (Texts(language)(words) for language in LANGUAGES)
    for text in others:
        assert particulars(text) == particulars(english), f"{text}\n{english}"
    kinds = check(game, NAMES, english, [_kept(game, turn) for turn in turns])
    first = turns[0][0]
    takes = first == Draw("discard") or getattr(first, "take", False)
    return Counter(["read", "take" if takes else first.__struct_config__.tag, *kinds])


def _kept(game, turn):
    seat = game.turn
    for move in () if turn == (Draw("stock"),) else turn:
        game = apply(game, seat, move)
    return game.hands[seat]
