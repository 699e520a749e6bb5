"""Who may ask what of a tournament."""

import logging
import math
from collections.abc import Callable

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.lobby import Create
from loba_protocol.text import checked_name
from loba_protocol.tournaments import (
    MAX_PLAYERS,
    RANGES,
    OpenTournament,
    RunTournament,
    SignUp,
    TournamentPlan,
    Withdraw,
    check_number,
)
from loba_server.config import Presets
from loba_server.people.directory import People
from loba_server.people.person import Person
from loba_server.people.user import Online, User
from loba_server.routes import Route, Routes
from loba_server.tables import seating
from loba_server.tournaments.current import CurrentTournament
from loba_server.tournaments.director import Director
from loba_server.tournaments.tournament import Entrant, Tournament

log = logging.getLogger(__name__)


class TournamentRequests:
    def __init__(
        self,
        presets: Presets,
        current: CurrentTournament,
        director: Director,
        people: People,
        online: Online,
        log_act: Callable[[User, str, str], None],
    ) -> None:
        self._presets, self._current, self._director = presets, current, director
        self._people, self._online, self._log_act = people, online, log_act
        self.routes: Routes = {
            OpenTournament: Route(self._open, heavy=True, for_organizer=True),
            RunTournament: Route(self._run, heavy=True, for_organizer=True),
            SignUp: Route(self._sign_up, heavy=True),
            Withdraw: Route(self._withdraw, heavy=True),
        }

    def _open(self, user: User, request: OpenTournament) -> None:
        if (last := self._current.latest) and last.stage != "finished":
            raise Refusal("tournament_running")
        for option in RANGES:
            check_number(option, getattr(request, option))
        rules = (request.rules or {}) | {"max_hands": request.hands}
        create = Create(None, request.preset, rules, request.hints, request.turn_seconds)
        table = seating.opened(create, self._presets, user.id)
        plan = TournamentPlan(
            preset=table.preset,
            rules=table.rules,
            rounds=request.rounds,
            final=request.final,
            minutes=request.minutes,
            bots=request.bots,
            hints=request.hints,
            turn_seconds=request.turn_seconds,
            real_cards=request.real_cards,
        )
        tournament = Tournament(number=self._current.last_number + 1, plan=plan)
        self._current.save(tournament, lasting=math.inf)
        self._log_act(user, "tournament_open", "")

    def _run(self, user: User, request: RunTournament) -> None:
        if request.round not in (None, len(self._current.running.rounds)):
            raise Refusal("wrong_stage")
        self._director.obey(request.step)
        self._log_act(user, f"tournament_{request.step}", "")

    def _sign_up(self, asker: User, request: SignUp) -> None:
        named, tournament = self._named(asker, request.name), self._current.running
        here = next((each for each in named if each.id in self._online.people), None)
        if here is None and tournament.plan.real_cards == "none":
            raise Refusal("not_connected", name=request.name or "")
        person = here or next(iter(named), None)
        known = person and tournament.entrant(person.id)
        if known is None and len(tournament.rounds) >= tournament.plan.rounds:
            raise Refusal("sign_up_closed")
        if known is None and len(tournament.entrants) >= MAX_PLAYERS:
            raise Refusal("tournament_full", most=MAX_PLAYERS)
        person = person or self._people.add(checked_name(request.name or ""))
        self._current.save(tournament.with_entrant(Entrant(person.id, no_device=here is None)))
        self._log(asker, "sign_up", person)

    def _withdraw(self, asker: User, request: Withdraw) -> None:
        named, tournament = self._named(asker, request.name), self._current.running
        if (person := next((each for each in named if tournament.entrant(each.id)), None)) is None:
            raise Refusal("not_signed_up", name=request.name or asker.name)
        if any(person.id in match.players for matches in tournament.rounds for match in matches):
            self._current.save(tournament.with_entrant(Entrant(person.id, withdrawn=True)))
        else:
            others = tuple(each for each in tournament.entrants if each.person != person.id)
            self._current.save(replace(tournament, entrants=others))
        self._log(asker, "withdraw", person)

    def _named(self, asker: User, name: str | None) -> list[Person]:
        if name is None:
            return [asker.person]
        if not asker.organizer:
            raise Refusal("not_organizer")
        return self._people.namesakes(checked_name(name))

    def _log(self, asker: User, act: str, person: Person) -> None:
        if person is asker.person:
            log.info("Tournament: %s %s", act, person.name)
        else:
            self._log_act(asker, f"tournament_{act}", person.name)
