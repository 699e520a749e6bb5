"""What the coach says, put into phrases: hints, and the mistakes of a review."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from msgspec.structs import asdict

from loba_client.model.session.narration import meld_letter
from loba_client.texts import Phrase, Words, section
from loba_common.advice import Advice, Fact
from loba_common.moves import Draw, LayOff, Move, MoveTop, PutDown, Swap
from loba_common.review import Mistake


def hint_words(advice: Advice, names: Sequence[str]) -> Words:
    move = Phrase("hint.move", move=_move_phrase(advice.move, told=True))
    facts = list(_fact_phrases(advice.facts, names))
    if advice.runner_up:
        key = "hint.close" if advice.close else "hint.runner_up"
        facts.append(Phrase(key, move=_move_phrase(advice.runner_up)))
    return in_a_row([move, *facts])


def _move_phrase(move: Move, *, told: bool = False) -> Words:
    """It is either told to the player, or only named."""
    match move:
        case Draw():
            kind = "stock" if move.source == "stock" else "take"
        case PutDown():
            kind = "take_meld" if move.take else "meld"
        case MoveTop():
            kind = "turn_up" if move.to == "discard" else "bury"
        case _:
            kind = str(move.__struct_config__.tag)
    data = asdict(move)
    if isinstance(move, LayOff | Swap):
        data["meld"] = meld_letter(move.meld)
    cards = {name: data[name] for name in ("card", "cards", "meld") if name in data}
    return Phrase(f"advice.{kind}" if told else f"step.{kind}", **cards, fallback="…")


def what_was_played(mistake: Mistake) -> Words:
    chance, points = f"{mistake.chance:.0f}", f"{mistake.points:.1f}"
    key = "review.cost" if mistake.points else "review.cost_chance"
    cost = Phrase(
        key if mistake.chance >= 1 else "review.cost_points", chance=chance, points=points
    )
    size = Phrase("review.big" if mistake.big else "review.small")
    return Phrase("review.played", size=size, moves=_steps(mistake.played), cost=cost)


def what_was_better(mistake: Mistake, names: Sequence[str]) -> Words:
    better = Phrase("review.better", moves=_steps(mistake.better))
    return in_a_row([better, *_fact_phrases(mistake.facts, names)])


def in_a_row(sentences: Iterable[Words]) -> Words:
    return reduce(lambda first, then: Phrase("hint.joined", first=first, then=then), sentences)


def _steps(moves: Iterable[Move]) -> list[Words]:
    return [_move_phrase(move) for move in moves]


def _fact_phrases(facts: Iterable[Fact], names: Sequence[str]) -> Iterator[Words]:
    for fact in facts:
        if fact.kind in section("coach", "en") and (fact.seat or 0) < len(names):
            name, card = names[fact.seat or 0], fact.card or ""
            yield Phrase(
                f"coach.{fact.kind}", card=card, cards=fact.cards, n=fact.n, of=fact.of, name=name
            )
