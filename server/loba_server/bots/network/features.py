"""A position as the numbers that `hard`'s network reads, each scaled to about 0 to 1."""

from functools import lru_cache

from loba_common.cards import JOKER, RANK, Card, Cards, without
from loba_common.rules import HAND_SIZE, Rules
from loba_common.scoring import card_points
from loba_common.view import View
from loba_server.bots.search.card_bits import (
    ANY_CARD,
    MASK,
    ONE,
    OVERDRAWN,
    Mask,
    bag_of,
    mask_in,
    mask_of,
)
from loba_server.bots.search.memory import Memory, SeatMemory
from loba_server.bots.search.outlook import prospects
from loba_server.bots.search.pairs import pairs_for, partner_mask, partners, thirds
from loba_server.bots.search.planner import Table, fitting

_NO_DISCARD = (0.0,) * 15
RECENT = 5  # turns for which a card thrown or passed over says something of a hand
WAITS_TOLD = 4


@lru_cache(maxsize=8)
def _card_facts(rules: Rules) -> tuple[dict[Card, int], dict[Card, Mask], dict[int, Mask]]:
    """By card, its points and its partners; by points, the cards."""
    points = {card: card_points(rules, card) for card in ONE}
    friends = {card: partner_mask(rules, card) for card in ONE}
    costing = {cost: mask_of(c for c in ONE if points[c] == cost) for cost in set(points.values())}
    return points, friends, costing


class Situation:
    """What is the same for all the choices of one move: the rules and the other players."""

    def __init__(self, rules: Rules, view: View, memory: Memory) -> None:
        self.rules, self.view, self.memory = rules, view, memory
        self.points, self.friends, costing = _card_facts(rules)
        seats = len(view.counts)
        order = [(view.turn + step) % seats for step in range(1, seats)]
        self.rivals = [seat for seat in order if not view.out[seat]]
        self.melded = {meld.owner for meld in view.melds}
        self.next = memory.players[self.rivals[0]]
        unseen_points = sum(cost * memory.live(cards) for cost, cards in costing.items())
        self._dangers: dict[Card, tuple[float, ...]] = {}
        self.next_count = view.counts[self.rivals[0]]
        # Whoever lets a card go by is unlikely to hold a pair that it completes.
        spurned = {*self.next.threw[-RECENT:], *self.next.passed[-RECENT:]}
        self._unlikely = {pair for card in spurned for pair in pairs_for(rules, card)}

        each = [self._rival(seat) for seat in self.rivals]
        self.features = (
            rules.take == "free",
            rules.bonus == "last_card",
            (len(each) - 1) / 3,
            len(each) == 1,
            min(len(self.next.threw), 20) / 10,
            unseen_points / memory.unseen_count / 5,
            memory.live(MASK[JOKER]) / 4,
            *(sum(column) / len(each) for column in zip(*each, strict=True)),
            min(view.counts[seat] for seat in self.rivals) / HAND_SIZE,
            self.next_count / HAND_SIZE,
            self.rivals[0] in self.melded,
            len(self.next.took) / 3,
            JOKER in self.next.holds,
        )

    def _rival(self, seat: int) -> tuple[float, ...]:
        player: SeatMemory = self.memory.players[seat]
        count = self.view.counts[seat]
        # Whoever throws cheap cards has run out of dear ones, or is keeping them for a meld.
        costs = [self.points[card] / 10 for card in player.threw]
        lately = costs[-3:]
        return (
            count / HAND_SIZE,
            count == 1,
            count == 2,
            count == 3,
            seat in self.melded,
            len(player.holds) / 3,
            sum(self.points[card] for card in player.holds) / 20,
            costs[-1] if costs else 1,
            sum(lately) / len(lately) if lately else 1,
            min(lately, default=1),
            min(len(costs) - player.last_played, 10) / 5,
        )

    def danger(self, card: Card) -> tuple[float, ...]:
        """Signs that the next player can use the card in a new meld."""
        if card not in self._dangers:
            friends = partners(self.rules, card)
            chances = self._pair_chances(card)
            likely = min(1.0, sum(p for pair, p in chances.items() if pair not in self._unlikely))
            self._dangers[card] = (
                self.points[card] / 10,
                min(1.0, sum(chances.values())) * 4,
                len(friends.intersection(self.next.holds)),
                len(friends.intersection(self.next.threw[-6:])) / 2,
                len(friends.intersection(self.next.passed[-6:])) / 2,
                card in self.next.threw or card in self.next.passed,
                min(likely * 6, 2),
                min(likely * 30, 2) * (self.next_count <= 3),
                1 in chances.values(),
                self.memory.live(self.friends[card]) / 12,
                any(RANK.get(held) == RANK.get(card) for held in self.next.holds),
            )
        return self._dangers[card]

    def meld_chance(self, card: Card) -> float:
        """Roughly, the chance that the next player holds a pair that the card completes."""
        return min(1.0, sum(self._pair_chances(card).values()))

    def _pair_chances(self, card: Card) -> dict[Cards, float]:
        known, live, pairs = self.next.holds, self.memory.live, pairs_for(self.rules, card)
        share = (self.next_count - len(known)) / self.memory.unseen_count
        holds = {c: 1 if c in known else share * live(MASK[c]) for c in thirds(self.rules, card)}
        return {pair: holds[pair[0]] * holds[pair[1]] for pair in pairs}


class Position:
    """A hand and a table in a situation, once the plays of a turn are made."""

    def __init__(self, situation: Situation, hand: Cards, table: Table) -> None:
        rules, memory = situation.rules, situation.memory
        has_melded = any(meld.owner == situation.view.seat for meld in table)
        self._situation, self._hand = situation, hand
        self._prospects = prospects(rules, hand, table, has_melded)
        self._fits = fitting(rules, table)
        open_ends = memory.live(mask_of(self._fits)) / memory.unseen_count
        self._whole_hand = rules.bonus == "whole_hand" and not has_melded
        self._table_features = (
            has_melded,
            self._whole_hand,
            len(table) / 5,
            open_ends * 4,
            open_ends * 4 * (situation.rivals[0] in situation.melded),
            sum(card in self._fits for s in situation.rivals for card in memory.players[s].holds),
            open_ends * 4 * (situation.next_count <= 3),
            JOKER in self._fits,
        )

    def before_draw(self) -> tuple[float, ...]:
        return (1, 0, *_NO_DISCARD, *self._holding(self._hand))

    def gone_out(self) -> tuple[float, ...]:
        return (0, 1, *_NO_DISCARD, *self._holding(()))

    def after_throwing(self, card: Card) -> tuple[float, ...]:
        situation, fits = self._situation, card in self._fits
        feeds = fits and situation.rivals[0] in situation.melded
        return (
            0,
            0,
            fits,
            feeds,
            *situation.danger(card),
            feeds and situation.next_count == 1,
            feeds and situation.next_count <= 3,
            *self._holding(without(self._hand, [card])),
        )

    def _holding(self, hand: Cards) -> tuple[float, ...]:
        situation = self._situation
        points, unseen, draws = (
            situation.points,
            situation.memory.unseen,
            situation.memory.unseen_count,
        )
        held = bag_of(hand)
        open_to = [p for p in self._prospects if not (held - p.cards) & OVERDRAWN]
        certain = [p for p in open_to if p.outs == ANY_CARD]
        ready = certain[0]
        lucky = open_to[: open_to.index(ready)]

        # By the cards left after the next draw and its plays, the chance of that.
        chance = [0.0] * (HAND_SIZE + 3)
        undecided, points_shed, cards_shed, big_step = unseen, 0.0, 0.0, 0.0
        likeliest, first_step = 0.0, 0
        for prospect in lucky:
            if outs := undecided & prospect.outs:
                undecided ^= outs
                share = outs.bit_count() / draws
                chance[len(hand) + 1 - prospect.shed] += share
                points_shed += share * (prospect.points - ready.points)
                cards_shed += share * (prospect.shed - ready.shed)
                big_step += share * (prospect.shed - ready.shed > 2)
                if (step := share * (prospect.shed - ready.shed)) > likeliest:
                    likeliest, first_step = step, prospect.cards
        stuck = len(hand) - ready.shed
        no_luck = undecided.bit_count() / draws
        chance[stuck + 1] += no_luck

        # Two pairs that share a card make one meld, and two that do not make two.
        used, second_outs = mask_in(first_step) & ~mask_in(ready.cards), 0
        for prospect in lucky:
            if prospect.shed - ready.shed > 2 and not prospect.cards & used:
                second_outs |= prospect.outs
        second_step = (second_outs & unseen).bit_count() / draws

        loose, waits = held - ready.cards, []
        twins = (loose & OVERDRAWN >> 2).bit_count()
        lonely = lonely_points = risk = company = fitting_cards = 0.0
        for card in hand:
            if not loose & MASK[card]:
                continue
            loose -= ONE[card]
            # Only a prospect that plays one more copy of the card frees this one.
            copies, outs = (held - loose) & MASK[card], 0
            for prospect in lucky:
                if prospect.cards & MASK[card] >= copies:
                    outs |= prospect.outs
            live = (outs & unseen).bit_count()
            friends = (situation.friends[card] & unseen).bit_count()
            wait = 4 / (2 + live + friends / 6)
            waits.append(wait)
            risk += wait * points[card]
            company += friends
            fitting_cards += card in self._fits
            if not live:
                lonely += 1
                lonely_points += points[card]

        longest = [*sorted(waits, reverse=True), *[0.0] * WAITS_TOLD]
        total = sum(map(points.__getitem__, hand))
        return (
            *self._table_features,
            len(hand) / HAND_SIZE,
            len(hand) == 1,
            len(hand) == 2,
            total / 40,
            hand.count(JOKER),
            bool((held - ready.cards) & MASK[JOKER]),
            stuck / 6,
            stuck == 0,
            stuck == 1,
            stuck == 2,
            stuck == 3,
            (total - ready.points) / 30,
            (total - max(p.points for p in certain)) / 30,
            chance[0] * 4,
            (chance[0] + chance[1]) * 2,
            chance[2] * 2,
            chance[3] * 2,
            (1 - no_luck) * 3,
            big_step * 5,
            cards_shed * 1.5,
            points_shed / 4,
            lonely / 3,
            lonely_points / 20,
            sum(waits) / 4,
            longest[0],
            risk / 25,
            company / 50,
            fitting_cards / 2,
            *longest[1:WAITS_TOLD],
            min(waits, default=0),
            second_step * 8,
            twins,
            chance[4] * 2,
            (chance[0] + chance[1]) * 4 * self._whole_hand,
            stuck == 4,
            len(hand) == 3,
        )
