"""Ratings, worked out from the finished games in their order. Nothing of them is stored."""

from collections import defaultdict, deque

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from loba_protocol.club import SETTLED_AFTER_GAMES, PersonPage, RatedGame, Rating, Rivalry
from loba_server.club.places import finishes, place_of
from loba_server.club.results import FinishedGame

RESULTS_KEPT = 20
RIVALS_SHOWN = 30

_MODEL = BradleyTerryFull()
_START, _SCALE = 1500, 20


class _Career:
    def __init__(self, name: str) -> None:
        self.name = name
        self.skill: BradleyTerryFullRating = _MODEL.rating()
        self.games = self.wins = 0
        self.results: deque[RatedGame] = deque(maxlen=RESULTS_KEPT)
        self.against: dict[_Career, list[int]] = defaultdict(lambda: [0, 0, 0])  # as in `Rivalry`

    @property
    def shown(self) -> int:
        return round(_START + _SCALE * (self.skill.mu - _MODEL.mu))

    @property
    def rating(self) -> Rating:
        provisional = self.games < SETTLED_AFTER_GAMES
        return Rating(self.name, self.shown, self.games, self.wins, provisional)


class Ladder:
    def __init__(self) -> None:
        self._careers: dict[int | None, _Career] = {}

    def count(self, finished: FinishedGame) -> None:
        """Only people who played their own game, or gave it up, are compared."""
        by_finish = sorted(zip(finishes(finished), finished.seats, strict=True), key=lambda p: p[0])
        people = {
            p.person: (p.name, finish)
            for finish, p in by_finish[::-1]
            if p.confirmed and not p.bot and (p.earned or p.gave_up)
        }
        if len(people) < 2 or finished.outcome.coached:
            return
        table = [finish for _, finish in people.values()]
        places = [place_of(finish, table) for finish in table]
        careers = [self._career(person, name) for person, (name, _) in people.items()]
        rated = _MODEL.rate([[career.skill] for career in careers], ranks=[*places])
        for career, place, (skill,) in zip(careers, places, rated, strict=True):
            before, career.skill = career.results[-1].rating if career.results else _START, skill
            career.games += 1
            career.wins += place == 1
            game, now = (finished.game, finished.ended), career.shown
            career.results.append(RatedGame(*game, place, len(places), now, now - before))
            for rival, theirs in zip(careers, places, strict=True):
                if rival is not career:
                    career.against[rival][(place >= theirs) + (place > theirs)] += 1

    def ratings(self) -> list[Rating]:
        """The settled ones first."""
        ratings = (career.rating for career in self._careers.values())
        return sorted(ratings, key=lambda each: (each.provisional, -each.rating, each.name))

    def page(self, person: int, name: str) -> PersonPage:
        career = self._careers.get(person) or _Career(name)
        most_met = sorted(career.against.items(), key=lambda each: (-sum(each[1]), each[0].name))
        rivals = (Rivalry(rival.name, *counts) for rival, counts in most_met[:RIVALS_SHOWN])
        return PersonPage(career.rating, tuple(career.results), tuple(rivals))

    def _career(self, person: int | None, name: str) -> _Career:
        if person not in self._careers:
            self._careers[person] = _Career(name)
        self._careers[person].name = name
        return self._careers[person]
