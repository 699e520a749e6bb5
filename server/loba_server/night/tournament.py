"""All that is stored about a tournament, and the standings that follow from it."""

import logging
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from sqlite3 import Connection
from typing import Self

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from loba_common.state import replaced
from loba_protocol.text import likeness
from loba_protocol.tournaments import Placing, Stage, TournamentPlan
from loba_server.night import pairings
from loba_server.night.places import TOP_POINTS, Finish, finishes, place_of, points_for
from loba_server.storage.journal import Statement, to_json
from loba_server.storage.results import FinishedGame

log = logging.getLogger(__name__)

_FORFEIT: Finish = (2,)  # below any that was played for


class Entrant(Struct, frozen=True):
    name: str
    player: str  # the hash of the token that they last came with
    withdrawn: bool = False


class Score(Struct, frozen=True):
    """What one player got from one round. A `place` of 0 is a round that they did not play."""

    name: str
    place: int = 0
    points: int = 0
    hands: int = 0
    card_points: int = 0
    chips: int = 0


class Match(Struct, frozen=True):
    """One table of one round."""

    players: tuple[str, ...]
    table: int | None = None
    missing: tuple[str, ...] = ()  # those who have not been at the table since the deal
    absent: tuple[str, ...] = ()  # those who forfeit, if nothing changes before the end
    gone: tuple[str, ...] = ()  # those who have left their seat, or been removed from it
    game: int | None = None
    scores: tuple[Score, ...] = ()

    def decided_by(self, finished: FinishedGame, seated: Sequence[str] = ()) -> Self:
        """`seated` is for a result in which a bot has the name of somebody's seat."""
        outcome, absent = finished.outcome, set(map(likeness, self.absent))
        names = seated or [player.name for player in outcome.players]
        seat_of = {likeness(name): seat for seat, name in enumerate(names)}
        table = finishes(outcome) + [_FORFEIT] * len(absent - seat_of.keys())
        for name in absent & seat_of.keys():
            table[seat_of[name]] = _FORFEIT

        def score(name: str) -> Score:
            if (seat := seat_of.get(likeness(name))) is None:
                return Score(name)
            player, mine = outcome.players[seat], table[seat]
            if mine == _FORFEIT:
                return Score(name, chips=0 if player.bot else player.chips)
            place, points = place_of(mine, table), points_for(mine, table)
            return Score(name, place, points, player.hands, player.points, player.chips)

        return replace(self, game=finished.game, scores=tuple(map(score, self.players)))

    def called_off(self) -> Self:
        """With no game to go by, those who were not absent all tie."""
        scores = (
            Score(name) if name in self.absent else Score(name, len(self.players), TOP_POINTS // 2)
            for name in self.players
        )
        return replace(self, scores=tuple(scores))


class TournamentRecord(Struct, frozen=True, kw_only=True):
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
    def champion(self) -> str | None:
        played = any(match.game for matches in self.rounds for match in matches)
        return self.standings()[0].name if self.stage == "finished" and played else None

    def entrant(self, name: str) -> Entrant | None:
        return next((each for each in self.entrants if likeness(each.name) == likeness(name)), None)

    def with_entrant(self, entrant: Entrant) -> Self:
        entrants = {each.name: each for each in self.entrants} | {entrant.name: entrant}
        return replace(self, entrants=tuple(entrants.values()))

    def with_matches(self, matches: Sequence[Match]) -> Self:
        return replace(self, rounds=(*self.rounds[:-1], tuple(matches)))

    def with_match(self, index: int, match: Match) -> Self:
        return self.with_matches(replaced(self.matches, index, match))

    def renamed(self, old: str, new: str) -> Self:
        """If both names are in it, they become one player, who has the scores of both."""

        same = {old.casefold(), new.casefold()}
        # While it runs, two places under names that look alike would go to one connection.
        if self.stage != "finished" and self.entrant(old) and (alike := self.entrant(new)):
            same.add(alike.name.casefold())

        def name(of: str) -> str:
            return new if of.casefold() in same else of

        def match(each: Match) -> Match:
            fields = "players", "missing", "absent", "gone"
            lists = {f: tuple(map(name, getattr(each, f))) for f in fields}
            scores = tuple(replace(score, name=name(score.name)) for score in each.scores)
            return replace(each, scores=scores, **lists)

        entrants: dict[str, Entrant] = {}
        for each in self.entrants:
            if not (each.withdrawn and name(each.name) in entrants):
                entrants[name(each.name)] = replace(each, name=name(each.name))
        rounds = tuple(tuple(map(match, matches)) for matches in self.rounds)
        return replace(self, entrants=tuple(entrants.values()), rounds=rounds)

    def standings(self) -> list[Placing]:
        scores: dict[str, list[Score]] = defaultdict(list)
        final: dict[str, Score] = {}
        for number, matches in enumerate(self.rounds, 1):
            for score in (score for match in matches for score in match.scores):
                if number > self.plan.rounds:
                    final[score.name] = score
                else:
                    scores[score.name].append(score)
        tables = {n: m.table for m in self.matches if not m.scores for n in m.players}

        def entry(entrant: Entrant) -> Placing:
            name = entrant.name
            mine, last = scores[name], final.get(name)
            return Placing(
                name=name,
                points=sum(score.points for score in mine),
                games=sum(score.place > 0 for score in mine),
                wins=sum(score.place == 1 for score in mine),
                hands=sum(score.hands for score in mine),
                card_points=sum(score.card_points for score in mine),
                chips=sum(score.chips for score in mine) + (last.chips if last else 0),
                final_place=(last.place or len(final)) if last else 0,
                withdrawn=entrant.withdrawn,
                table=tables.get(name),
            )

        return sorted(map(entry, self.entrants), key=_rank)  # a full tie stays in signing order

    def next_matches(self, available: Sequence[str]) -> tuple[Match, ...]:
        lot = Random(f"{self.lot} {len(self.rounds)}")
        ranked = [entry.name for entry in self.standings() if entry.name in available]
        if not self.rounds:
            lot.shuffle(ranked)
        if len(self.rounds) == self.plan.rounds:
            tables = [ranked[: pairings.BEST_SIZE]]
        else:
            sizes = pairings.table_sizes(len(ranked), with_bots=bool(self.plan.bots))
            earlier = [match.players for matches in self.rounds for match in matches]
            tables = pairings.seated(ranked, earlier, sizes, lot)
        return tuple(Match(tuple(lot.sample(table, len(table)))) for table in tables)


def _rank(entry: Placing) -> tuple[float, ...]:
    final = not entry.final_place, entry.final_place
    return *final, -entry.points, -entry.wins, not entry.hands, entry.points_a_hand


def saving(record: TournamentRecord) -> Statement:
    return "INSERT OR REPLACE INTO tournaments VALUES (?, ?)", (record.number, to_json(record))


def renaming_the_finished(db: Connection, old: str, new: str) -> list[Statement]:
    finished = (each for each in stored_tournaments(db) if each.stage == "finished")
    return [saving(now) for then in finished if (now := then.renamed(old, new)) != then]


def stored_tournaments(db: Connection, first: int = 0) -> Iterator[TournamentRecord]:
    """Oldest first, less any that is damaged."""
    query = "SELECT id, CAST(record AS BLOB) FROM tournaments WHERE id >= ? ORDER BY id"
    for number, stored in db.execute(query, (first,)):
        try:
            yield msgspec.json.decode(stored, type=TournamentRecord)
        except (ValueError, msgspec.DecodeError):
            log.warning("Tournament %d is damaged, and is left out.", number)
