"""What the coach says, put into phrases: hints, and the mistakes of a review."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from loba_client.model.play.steps import steps_of
from loba_client.texts import Phrase, Words, section
from loba_common.advice import Advice, Fact
from loba_common.cards import Card, Cards
from loba_common.moves import Discard, Move
from loba_common.review import Mistake
from loba_common.view import View


def hint_words(advice: Advice, view: View, names: Sequence[str], action: str = "") -> Words:
    """`action` makes the first move."""
    turn, other = advice.turn, advice.next_best
    sentences = [
        Phrase("hint.move", moves=_told(turn, view, action)),
        *_reasons(advice.facts, names),
    ]
    if other:
        moves = _steps(other, view.discard, [meld.cards for meld in view.melds])
        ours, theirs = turn[-1], other[-1]
        same_plays = len(turn) > 1 and turn[:-1] == other[:-1]
        if same_plays and isinstance(ours, Discard) and isinstance(theirs, Discard):
            moves = [Phrase("step.instead", card=theirs.card, cards=ours.card)]
        sentences.append(Phrase("hint.close" if advice.close else "hint.runner_up", moves=moves))
    return in_a_row(sentences)


def rest_of_a_hint(moves: Sequence[Move], view: View, action: str) -> Words:
    return Phrase("hint.rest", moves=_told(moves, view, action))


def what_was_played(mistake: Mistake) -> Words:
    chance, points = f"{mistake.chance:.0f}", f"{mistake.points:.1f}"
    key = "review.cost" if mistake.points else "review.cost_chance"
    cost = Phrase(
        key if mistake.chance >= 1 else "review.cost_points", chance=chance, points=points
    )
    size = Phrase("review.big" if mistake.big else "review.small")
    size = Phrase("review.by_stand_in", size=size) if mistake.stand_in else size
    moves = _steps(mistake.played, mistake.discard, mistake.melds)
    return Phrase("review.played", size=size, moves=moves, cost=cost)


def what_was_wrong(mistake: Mistake, names: Sequence[str]) -> Words:
    """It keeps the better turn back, for whoever wants to find it."""
    return in_a_row([what_was_played(mistake), *_reasons(mistake.facts[:1], names)])


def what_was_better(mistake: Mistake, names: Sequence[str]) -> Words:
    better = Phrase("review.better", moves=_steps(mistake.better, mistake.discard, mistake.melds))
    return in_a_row([better, *_reasons(mistake.facts, names)])


def in_a_row(sentences: Iterable[Words]) -> Words:
    return reduce(lambda first, then: Phrase("hint.joined", first=first, then=then), sentences)


def _told(moves: Sequence[Move], view: View, action: str) -> list[Phrase]:
    steps = _steps(moves, view.discard, [meld.cards for meld in view.melds], told=True)
    steps[0] = Phrase(f"press.{action}", step=steps[0], fallback=steps[0])
    numbered = (Phrase("hint.step", n=n, step=step) for n, step in enumerate(steps, 1))
    return list(numbered) if steps[1:] else steps


def _steps(
    moves: Iterable[Move], discard: Card | None, melds: Sequence[Cards], *, told: bool = False
) -> list[Phrase]:
    """They are told to the player, or only named. A meld goes by the cards that it had."""
    steps = steps_of(moves, discard)
    known = dict(enumerate([*melds, *(step.cards for step in steps if step.kind == "meld")]))
    onto = (known.get(step.meld, ()) if step.meld is not None else () for step in steps)
    keys = (f"advice.{step.kind}" if told else f"step.{step.kind}" for step in steps)
    return [
        Phrase(key, cards=step.cards, others=others, fallback="…")
        for key, step, others in zip(keys, steps, onto, strict=True)
    ]


def _reasons(facts: Iterable[Fact], names: Sequence[str]) -> Iterator[Phrase]:
    for fact in facts:
        if fact.kind in section("coach", "en") and (fact.seat or 0) < len(names):
            cards = {"card": fact.card or "", "cards": fact.cards, "others": fact.others}
            name = names[fact.seat or 0]
            yield Phrase(f"coach.{fact.kind}", **cards, n=fact.n, of=fact.of, name=name)
