"""A tournament as it is stored, and the standings that follow from it. People are by id."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from loba_common.state import replaced
from loba_protocol.tournaments import Placing, Stage, TournamentPlan
from loba_server.club.places import FORFEIT, TOP_POINTS, finishes, place_of, points_for
from loba_server.club.results import FinishedGame
from loba_server.tournaments import pairings


class Entrant(Struct, frozen=True):
    person: int
    withdrawn: bool = False
    no_device: bool = False


class Score(Struct, frozen=True):
    """What one player got from one round. A `place` of 0 is a round that they did not play."""

    person: int
    place: int = 0
    points: int = 0
    hands: int = 0
    card_points: int = 0
    chips: int = 0
    earned: bool = True  # or a first place is no win of theirs


class Match(Struct, frozen=True):
    """One table of one round."""

    players: tuple[int, ...]
    table: int | None = None
    written: bool = False  # it has real cards, and `table` is its scorepad
    missing: tuple[int, ...] = ()  # those who have not been at the table since the deal
    absent: tuple[int, ...] = ()  # those who forfeit, if nothing changes before the end
    gone: tuple[int, ...] = ()  # those who have left their seat, or been removed from it
    game: int | None = None
    scores: tuple[Score, ...] = ()

    def decided_by(self, finished: FinishedGame) -> Self:
        seat_of = {player.person: seat for seat, player in enumerate(finished.seats)}
        table = finishes(finished) + [FORFEIT] * len(self.absent - seat_of.keys())
        for absent in self.absent & seat_of.keys():
            table[seat_of[absent]] = FORFEIT

        def score(person: int) -> Score:
            if (seat := seat_of.get(person)) is None:
                return Score(person)
            player, mine = finished.players[seat], table[seat]
            if mine == FORFEIT:
                return Score(person, chips=0 if player.bot else player.chips)
            place, points = place_of(mine, table), points_for(mine, table)
            return Score(
                person, place, points, player.hands, player.points, player.chips, player.earned
            )

        return replace(self, game=finished.game, scores=tuple(map(score, self.players)))

    def called_off(self) -> Self:
        """With no game to go by, those who were not absent all tie."""
        scores = (
            Score(person)
            if person in self.absent
            else Score(person, len(self.players), TOP_POINTS // 2)
            for person in self.players
        )
        return replace(self, scores=tuple(scores))


class Tournament(Struct, frozen=True, kw_only=True):
    number: int
    plan: TournamentPlan
    lot: str = field(default_factory=lambda: secrets.token_hex(8))
    stage: Stage = "sign_up"
    entrants: tuple[Entrant, ...] = ()  # in the order of signing up
    rounds: tuple[tuple[Match, ...], ...] = ()
    seconds: float | None = None  # left of the stage, in the server's running time
    time_up: bool = False
    held: bool = False
    ended: int = 0

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.rounds[-1] if self.rounds else ()

    @property
    def rounds_left(self) -> int:
        return self.plan.rounds + self.plan.final - len(self.rounds)

    @property
    def champion(self) -> int | None:
        played = any(match.game for matches in self.rounds for match in matches)
        return next(iter(self.standings())) if self.stage == "finished" and played else None

    def entrant(self, person: int) -> Entrant | None:
        return next((each for each in self.entrants if each.person == person), None)

    def with_entrant(self, entrant: Entrant) -> Self:
        entrants = {each.person: each for each in self.entrants} | {entrant.person: entrant}
        return replace(self, entrants=tuple(entrants.values()))

    def with_matches(self, matches: Sequence[Match]) -> Self:
        return replace(self, rounds=(*self.rounds[:-1], tuple(matches)))

    def with_match(self, index: int, match: Match) -> Self:
        return self.with_matches(replaced(self.matches, index, match))

    def revised(self, game: int, finished: FinishedGame | None) -> Self:
        """A game that is void is as if its table had been cleared away."""

        def anew(match: Match) -> Match:
            if match.game != game:
                return match
            return (
                match.decided_by(finished) if finished else replace(match, game=None).called_off()
            )

        return replace(self, rounds=tuple(tuple(map(anew, matches)) for matches in self.rounds))

    def merged(self, old: int, into: int) -> Self:
        """Two entrants become one. Of a round in which both sat, the better score counts."""

        def same(person: int) -> int:
            return into if person == old else person

        def merged_round(matches: tuple[Match, ...]) -> Iterator[Match]:
            theirs = (s for match in matches for s in match.scores if s.person in (old, into))
            best = max(theirs, key=lambda score: (score.place > 0, score.points), default=None)
            for match in matches:
                lists = ("players", "missing", "absent", "gone")
                people = {f: tuple(dict.fromkeys(map(same, getattr(match, f)))) for f in lists}
                kept = (s for s in match.scores if s is best or s.person not in (old, into))
                scores = tuple(replace(score, person=same(score.person)) for score in kept)
                yield replace(match, scores=scores, **people)

        entrants: dict[int, Entrant] = {}
        for each in self.entrants:
            if not (each.withdrawn and same(each.person) in entrants):
                entrants[same(each.person)] = replace(each, person=same(each.person))
        rounds = tuple(tuple(merged_round(matches)) for matches in self.rounds)
        return replace(self, entrants=tuple(entrants.values()), rounds=rounds)

    def standings(self, name_of: Callable[[int], str] = str) -> dict[int, Placing]:
        """By person, best first. A full tie stays in the order of signing up."""
        scores: dict[int, list[Score]] = defaultdict(list)
        final: dict[int, Score] = {}
        for number, matches in enumerate(self.rounds, 1):
            for game, score in ((match.game, each) for match in matches for each in match.scores):
                if number <= self.plan.rounds:
                    scores[score.person].append(score)
                elif game:  # a final that was cleared away has decided nothing
                    final[score.person] = score
        tables = {p: m.table for m in self.matches if not m.scores for p in m.players}

        def entry(entrant: Entrant) -> Placing:
            person = entrant.person
            mine, last = scores[person], final.get(person)
            return Placing(
                name=name_of(person),
                points=sum(score.points for score in mine),
                games=sum(score.place > 0 for score in mine),
                wins=sum(score.place == 1 and score.earned for score in mine),
                hands=sum(score.hands for score in mine),
                card_points=sum(score.card_points for score in mine),
                chips=sum(score.chips for score in mine) + (last.chips if last else 0),
                final_place=(last.place or len(final)) if last else 0,
                withdrawn=entrant.withdrawn,
                table=tables.get(person),
            )

        entries = {entrant.person: entry(entrant) for entrant in self.entrants}
        return dict(sorted(entries.items(), key=lambda each: _rank(each[1])))

    def next_matches(self, available: Sequence[int]) -> tuple[Match, ...]:
        lot = Random(f"{self.lot} {len(self.rounds)}")
        ranked = [person for person in self.standings() if person in available]
        if not self.rounds:
            lot.shuffle(ranked)
        if len(self.rounds) == self.plan.rounds:
            tables = [ranked[: pairings.BEST_SIZE]]
        else:
            sizes = pairings.table_sizes(
                len(ranked), with_bots=bool(self.plan.bots and self.plan.real_cards == "none")
            )
            earlier = [match.players for matches in self.rounds for match in matches]
            tables = pairings.seated(ranked, earlier, sizes, lot)
        real = {e.person for e in self.entrants if e.no_device or self.plan.real_cards == "all"}
        seated = (tuple(lot.sample(table, len(table))) for table in tables)
        return tuple(Match(each, written=not real.isdisjoint(each)) for each in seated)


def _rank(entry: Placing) -> tuple[float, ...]:
    final = not entry.final_place, entry.final_place
    return *final, -entry.points, -entry.wins, not entry.hands, entry.points_a_hand
