"""What the network reads of the rules and the other players, each scaled to about 0 to 1."""

from functools import lru_cache
from itertools import chain

from loba_common.cards import JOKER, RANK, Card, Cards
from loba_common.rules import HAND_SIZE, Rules
from loba_common.scoring import card_points
from loba_common.view import View
from loba_server.bots.search.card_bits import MASK, ONE, Mask, mask_of
from loba_server.bots.search.memory import Memory, SeatMemory
from loba_server.bots.search.pairs import pairs_for, partner_mask, partners, thirds

RECENT = 5  # turns for which a card thrown or passed over says something of a hand
FADED = 12  # turns after which it says nothing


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
        threw = self.next.threw
        let_go = (
            enumerate(cards[::-1][: memory.span or FADED]) for cards in (threw, self.next.passed)
        )
        self._draws_since: dict[Cards, int] = {}
        for age, card in sorted(chain(*let_go), reverse=True):
            self._draws_since.update(dict.fromkeys(pairs_for(rules, card), age))
        # Whoever throws cheap cards has no dear ones to spare.
        self.cheapest = min((self.points[card] for card in threw[-3:]), default=10)
        self.dear = sum(cards for cost, cards in costing.items() if cost >= self.cheapest)
        self.spurned = self.around(threw[-RECENT:])
        self.baited = self.around(memory.players[view.turn].threw[-RECENT:])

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

    def around(self, cards: list[Card]) -> Mask:
        """These cards, and those that go with them."""
        found = 0
        for card in cards:
            found |= self.friends[card] | MASK[card]
        return found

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
            likely = soon = late = wild = of_a_rank = kept_dear = 0.0
            for pair, chance in chances.items():
                age = self._draws_since.get(pair, FADED)
                likely += chance * (age >= RECENT)
                soon += chance * min(1, (age + 0.5) / 3)
                late += (fresh := chance * (age + 0.5) / FADED)
                wild += fresh * (JOKER in pair)
                of_a_rank += fresh * (RANK.get(pair[0]) == RANK.get(pair[1]))
                kept_dear += fresh * (self.points[pair[0]] > self.cheapest)
            # A player keeps pairs, so a short hand has more of them than chance would give it.
            by_cards = 6 * HAND_SIZE / self.next_count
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
                *(min(each * by_cards, 2) for each in (soon, late, wild, of_a_rank, kept_dear)),
                min(late * by_cards * HAND_SIZE / self.next_count, 3),
                self.points[card] > self.cheapest,
                self.memory.live(MASK[card]) / 2,
            )
        return self._dangers[card]

    def _pair_chances(self, card: Card) -> dict[Cards, float]:
        known, live, pairs = self.next.holds, self.memory.live, pairs_for(self.rules, card)
        share = (self.next_count - len(known)) / self.memory.unseen_count
        holds = {c: 1 if c in known else share * live(MASK[c]) for c in thirds(self.rules, card)}
        return {pair: holds[pair[0]] * holds[pair[1]] for pair in pairs}
