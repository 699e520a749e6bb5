"""A game as the player on turn sees it, and the coach's words for a turn played out on it."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from tests.support.coach_check import own_rules
from tests.support.coach_check.own_rules import JOKER, USELESS, grown, hands_left, less, shown

CARD = r"(?:(?:10|[2-9AJQK])[♠♥♦♣]|★)"


def cards_in(text):
    return tuple(re.findall(CARD, text))


def events(game, kind, seat):
    return [each for each in game.log if type(each).__name__ == kind and each.seat == seat]


def known_cards(game, seat):
    """Those that everyone saw go into the seat's hand, and that are still there."""
    held = Counter()
    for event in game.log:
        kind = type(event).__name__ if getattr(event, "seat", None) == seat else ""
        if kind in ("Melded", "LaidOff", "Discarded", "Swapped"):
            held -= Counter(event.cards if kind == "Melded" else [event.card])
        if kind in ("Took", "Swapped"):
            held[event.card if kind == "Took" else "joker"] += 1
    return list(held.elements())


def hidden_cards(game):
    rivals = [seat for seat in game.seats_in if seat != game.turn]
    hidden = Counter([*game.stock, *(card for seat in rivals for card in game.hands[seat])])
    return hidden - Counter(card for seat in rivals for card in known_cards(game, seat))


class Outcome(NamedTuple):
    kept: tuple
    table: tuple
    opened: bool
    pile: str = ""  # "stock" or "take", if the turn draws
    played: tuple = ()
    melds: tuple = ()
    thrown: str = ""


class Table:
    def __init__(self, game, names):
        self.game, self.rules, self.names = game, game.rules, names
        self.hand = shown(game.hands[game.turn])
        self.top = "".join(shown(game.discards[-1:]))
        self.melds = tuple(shown(meld.cards) for meld in game.melds)
        self.opened = any(meld.owner == game.turn for meld in game.melds)
        self.next = game.next_in(game.turn)

    @cached_property
    def unseen(self):
        return Counter(shown(hidden_cards(self.game).elements()))

    def outcomes(self, words):
        """More than one where a joker could go to either end. A step that is illegal has none."""
        found, named = [Outcome(self.hand, self.melds, self.opened)], list(self.melds)
        for step in words.split(", "):
            ours, _, theirs = re.sub(" for the joker in ", " on ", step).partition(" on ")
            verb, cards, onto = step.split()[0], cards_in(ours), cards_in(theirs)
            spots = [at for at, meld in enumerate(named) if meld == onto]
            named += [cards] * (verb == "meld")
            for part in [cards] if verb == "meld" or not cards else [(card,) for card in cards]:
                found = [then for now in found for then in self._after(now, verb, part, spots)]
        assert found, f"{words} cannot be played"
        return list(dict.fromkeys(found))

    def _after(self, now, verb, cards, spots):
        drawing = self.game.phase == "draw" and not now.pile
        if verb in ("draw", "take", "turn", "put"):
            if drawing and cards in ((), (self.top,)):
                yield now._replace(kept=now.kept + cards, pile="take" if cards else "stock")
            return
        if drawing or not own_rules.has(now.kept, cards):
            return
        now = now._replace(kept=less(now.kept, cards))
        if verb in ("throw", "end"):
            yield now._replace(thrown="".join(cards))
            return
        now = now._replace(played=now.played + cards)
        if verb == "meld" and own_rules.is_meld(self.rules, cards):
            yield now._replace(table=(*now.table, cards), melds=(*now.melds, cards), opened=True)
        ways, freed = (own_rules.swapped, (JOKER,)) if verb == "swap" else (grown, ())
        for at in spots if now.opened else ():
            for way in ways(self.rules, now.table[at], *cards):
                table = (*now.table[:at], way, *now.table[at + 1 :])
                yield now._replace(table=table, kept=now.kept + freed)

    def fewest_left(self, turn, draw):
        return min(map(len, hands_left(self.rules, (*turn.kept, draw), turn.table, turn.opened)))

    def draws(self, turn, goal):
        """How many unseen cards, drawn after the turn, would do it."""
        if goal == "play":
            most = self.fewest_left(turn, USELESS) - 1
        elif goal == "out" or (self.rules.bonus == "whole_hand" and not turn.opened):
            most = 1
        else:
            most = 0 if self.rules.bonus == "last_card" else -1
        return sum(n for card, n in self.unseen.items() if self.fewest_left(turn, card) <= most)

    def earns_bonus(self, *, by_play):
        earlier = self.game.melds[: self.game.melds_before_turn]
        at_once = all(meld.owner != self.game.turn for meld in earlier)
        return {"last_card": by_play, "whole_hand": at_once, "none": False}[self.rules.bonus]

    def ways_out(self):
        """For each way to go out in this turn, whether it earns the bonus."""
        rules, starts = self.rules, [(self.hand, self.melds, self.opened)]
        if self.game.phase == "draw":
            starts = self.takes()
        sizes = {len(hand) for start in starts for hand in hands_left(rules, *start)}
        return {self.earns_bonus(by_play=size == 0) for size in sizes & {0, 1}}

    def takes(self):
        """The hand, the table and whether one has melded, after each way to take the discard."""
        rules, hand = self.rules, tuple(sorted((*self.hand, self.top)))
        if rules.take == "free":
            return [(hand, self.melds, self.opened)]
        melds = (meld for meld in own_rules.shortest_melds(rules, hand) if self.top in meld)
        found = [(less(hand, meld), (*self.melds, meld), True) for meld in melds]
        for at, meld in enumerate(self.melds if self.opened and rules.take == "play" else ()):
            for way in grown(rules, meld, self.top):
                found.append((self.hand, (*self.melds[:at], way, *self.melds[at + 1 :]), True))
        return [each for each in found if each[0] or rules.last_discard == "optional"]

    def fitting(self, table):
        return {card for card in self.unseen for meld in table if grown(self.rules, meld, card)}

    def passed_over(self):
        top = None
        for event in self.game.log:
            if type(event).__name__ in ("Dealt", "Discarded"):
                top = event.card
            elif type(event).__name__ == "Drew" and event.seat == self.next:
                yield from shown([top])
