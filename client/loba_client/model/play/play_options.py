"""What a player can mean by some cards, given in any order."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from loba_client.model.session.narration import meld_letter
from loba_client.texts import Phrase
from loba_common.cards import JOKER, RANK, Card, Cards, without
from loba_common.legality import after_play, check, is_legal, melds_after
from loba_common.melds import ENDS, MIN_MELD, Kind
from loba_common.moves import LayOff, Play, PutDown, Swap, cards_of
from loba_common.plays import lay_offs, legal_plays, melds_in, swaps
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.view import View

# Under these, cards that miss only by one of the table's options are put in the right order.
_LENIENT = Rules(ace="both", max_jokers=2, pierna_jokers=1)
_VAGUE_REASONS = ("no_fit", "not_in_sequence")


class PlayOption(NamedTuple):
    steps: tuple[Play, ...]
    onto: int | None  # the meld that is laid off on
    kind: Kind
    result: Cards

    @property
    def cards(self) -> Cards:
        return tuple(card for step in self.steps for card in cards_of(step))

    @property
    def swaps(self) -> bool:
        return isinstance(self.steps[0], Swap)


def option_of(rules: Rules, view: View, play: Play) -> PlayOption:
    """For a play that is legal."""
    onto = None if isinstance(play, PutDown) else play.meld
    meld = melds_after(rules, view.melds, view.turn, play)[-1 if onto is None else onto]
    return PlayOption((play,), onto, meld.kind, meld.cards)


def suggestions(rules: Rules, view: View) -> list[PlayOption]:
    """Every legal play, those that shed most and spend fewest jokers first."""

    def merit(play: Play) -> tuple[int, int, int]:
        cards = cards_of(play)
        jokers = cards.count(JOKER)
        return len(cards) - jokers, -jokers, hand_points(rules, cards)

    plays = sorted(legal_plays(rules, view), key=merit, reverse=True)
    return [option_of(rules, view, play) for play in plays]


def options_for(rules: Rules, view: View, cards: Cards, *, take: bool) -> list[PlayOption]:
    """Each way to play all the cards as one meld, or onto one. With `take`, the discard is one.

    Where there is none, refuses with the reason that fits these cards best.
    """
    new = (PutDown(meld, take) for meld in _whole_melds(rules, cards))
    found = [option_of(rules, view, play) for play in new if is_legal(rules, view, play)]
    for index in range(len(view.melds)):
        found += _all_onto(rules, view, index, cards, take)
    if not found:
        raise _why_not(rules, view, cards, take)
    return found


def options_onto(
    rules: Rules, view: View, meld: int, cards: Cards, *, take: bool
) -> list[PlayOption]:
    """Each way to lay off all the cards on one meld; refuses with the reason if there is none."""
    if meld not in range(len(view.melds)):
        raise Refusal("no_such_meld")
    if found := _all_onto(rules, view, meld, cards, take):
        return found
    for card in cards:
        check(rules, view, LayOff(meld, card, None, take))
    raise Refusal("no_fit", card=cards[-1], cards=view.melds[meld].cards)


def swap_options(rules: Rules, view: View, card: Card, onto: int | None) -> list[PlayOption]:
    """Each joker that the card can be swapped for; refuses with the reason if there is none."""
    fitting = list(swaps(view.melds, (card,))) if onto is None else [Swap(onto, card)]
    if not fitting:
        if rules.joker_swap == "no":
            raise Refusal("no_swaps")
        raise Refusal("no_joker_anywhere", card=card)
    for swap in fitting:
        check(rules, view, swap)
    return [option_of(rules, view, swap) for swap in fitting]


def _all_onto(rules: Rules, view: View, meld: int, cards: Cards, take: bool) -> list[PlayOption]:
    found = list({way.result: way for way in _ways_onto(rules, view, meld, cards, take)}.values())
    if len(cards) == 1 and not take and is_legal(rules, view, swap := Swap(meld, *cards)):
        found.append(option_of(rules, view, swap))
    return found


def _whole_melds(rules: Rules, cards: Cards) -> list[Cards]:
    return [meld for meld in melds_in(rules, cards) if len(meld) == len(cards)]


def _ways_onto(
    rules: Rules, view: View, index: int, cards: Cards, take: bool
) -> Iterator[PlayOption]:
    kind = view.melds[index].kind
    # On a pierna the order of the cards makes no difference, so one order is enough.
    firsts = dict.fromkeys(cards if kind == "escalera" or take else cards[:1])
    for card in firsts:
        for end in ENDS if kind == "escalera" else (None,):
            step = LayOff(index, card, end, take)
            try:
                hand, melds = after_play(rules, view, step)
            except Refusal:
                continue
            if not (rest := without(cards, (card,))):
                yield PlayOption((step,), index, kind, melds[index].cards)
                continue
            later = replace(view, hand=hand, melds=melds, phase="play")
            for way in _ways_onto(rules, later, index, rest, False):
                yield way._replace(steps=(step, *way.steps))


def _why_not(rules: Rules, view: View, cards: Cards, take: bool) -> Refusal:
    ranked = tuple(sorted(cards, key=lambda card: RANK.get(card, len(RANK))))
    rotations = [ranked[i:] + ranked[:i] for i in range(len(ranked) or 1)]
    attempts: list[Play] = [PutDown(each, take) for each in _whole_melds(_LENIENT, cards)]
    attempts += [PutDown(each, take) for each in rotations]
    fits_somewhere = any(next(lay_offs(rules, view.melds, card), None) for card in cards)
    fits_somewhere |= rules.joker_swap == "yes" and any(swaps(view.melds, cards))
    laying_off = 0 < len(cards) < MIN_MELD and (view.has_melded or fits_somewhere)
    if laying_off:
        attempts = [LayOff(i, card, None, take) for i in range(len(view.melds)) for card in cards]
    refusals = []
    for attempt in attempts:
        try:
            check(rules, view, attempt)
        except Refusal as refusal:
            refusals.append(refusal)
    vague = Refusal("fits_nowhere", cards=cards) if laying_off else refusals[0]
    return next((each for each in refusals if each.reason not in _VAGUE_REASONS), vague)


def play_phrase(option: PlayOption) -> Phrase:
    if option.onto is None:
        return Phrase(f"play.{option.kind}", cards=option.result)
    letter = meld_letter(option.onto)
    key = "play.swap" if option.swaps else "play.lay_off"
    return Phrase(key, cards=option.cards, meld=letter, result=option.result)
