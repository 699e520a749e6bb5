"""What the network reads of a hand and the table, each scaled to about 0 to 1."""

from loba_common.cards import JOKER, Card, Cards, without
from loba_common.rules import HAND_SIZE
from loba_server.bots.network.situation import Situation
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
from loba_server.bots.search.last_cards import meld_in_two_draws
from loba_server.bots.search.outlook import prospects
from loba_server.bots.search.planner import Table, fitting

_NO_DISCARD = (0.0,) * 23
WAITS_TOLD = 4
LAST_CARDS = 3


class Position:
    """A hand and a table in a situation, once the plays of a turn are made."""

    def __init__(self, situation: Situation, hand: Cards, table: Table) -> None:
        rules, memory = situation.rules, situation.memory
        has_melded = any(meld.owner == situation.view.seat for meld in table)
        self._situation, self._hand = situation, hand
        self._prospects = prospects(rules, hand, table, situation.view.turn)
        self._fits = fitting(rules, table)
        open_ends = memory.live(mask_of(self._fits)) / memory.unseen_count
        # Whoever may lay off has played what fitted, but may well hold what fits only now.
        before = situation.view.melds
        untouched = (m for at, m in enumerate(table) if at not in memory.grown and m in before)
        new_ends = mask_of(self._fits - fitting(rules, tuple(untouched)))
        in_reach = situation.next_count / memory.unseen_count
        may_lay_off = situation.rivals[0] in situation.melded
        self._whole_hand = rules.bonus == "whole_hand" and not has_melded
        self._table_features = (
            has_melded,
            self._whole_hand,
            len(table) / 5,
            open_ends * 4,
            open_ends * 4 * may_lay_off,
            sum(card in self._fits for s in situation.rivals for card in memory.players[s].holds),
            open_ends * 4 * (situation.next_count <= 3),
            JOKER in self._fits,
            memory.live(new_ends) * in_reach * 3 * may_lay_off,
            memory.live(new_ends & ~situation.dear) * in_reach * 6 * may_lay_off,
            memory.live(new_ends & ~situation.spurned) / 6,
            memory.live(mask_of(self._fits) & ~situation.dear) / 6,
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
            *self._holding(without(self._hand, [card]), situation.around([card])),
        )

    def _holding(self, hand: Cards, bait: Mask = 0) -> tuple[float, ...]:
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
        used, meld_outs, second_outs = mask_in(first_step) & ~mask_in(ready.cards), 0, 0
        for prospect in lucky:
            if prospect.shed - ready.shed > 2:
                meld_outs |= prospect.outs
                if not prospect.cards & used:
                    second_outs |= prospect.outs
        second_step = (second_outs & unseen).bit_count() / draws

        # What makes a meld may also be thrown: the sooner, if it is dear or looks safe.
        meld_outs &= unseen & ~MASK[JOKER]
        on_offer = ANY_CARD, situation.dear, situation.spurned, situation.baited, bait

        loose, waits, left, unwanted = held - ready.cards, [], [], [0, 0]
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
            left.append(card)
            risk += wait * points[card]
            company += friends
            fitting_cards += card in self._fits
            if not live:
                lonely += 1
                lonely_points += points[card]
                unwanted.append(points[card])

        longest = [*sorted(waits, reverse=True), *[0.0] * WAITS_TOLD]
        total = sum(map(points.__getitem__, hand))
        costs = [*sorted(map(points.__getitem__, left), reverse=True), 0, 0, 0]
        unwanted.sort()
        few = 0 < len(left) <= LAST_CARDS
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
            *((meld_outs & cards).bit_count() / draws * 8 for cards in on_offer),
            *(cost / 10 for cost in (*costs[:3], *unwanted[-2:])),
            meld_in_two_draws(situation.rules, tuple(left), unseen) * 5 if few else 0,
        )
