"""Who may ask what of a tournament."""

import logging
import math

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.lobby import Create
from loba_protocol.text import checked_name, likeness
from loba_protocol.tournaments import (
    MAX_PLAYERS,
    RANGES,
    OpenTournament,
    RunTournament,
    SignUp,
    TournamentPlan,
    TournamentRequest,
    Withdraw,
    check_number,
)
from loba_server.config import Presets
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.acts import Acts
from loba_server.night.current_tournament import CurrentTournament
from loba_server.night.director import Director
from loba_server.night.tournament import Entrant, TournamentRecord
from loba_server.tables import seating
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class TournamentRequests:
    def __init__(
        self,
        presets: Presets,
        current: CurrentTournament,
        director: Director,
        whereabouts: Whereabouts,
        acts: Acts,
    ) -> None:
        self._presets = presets
        self._current = current
        self._director = director
        self._online = whereabouts.online
        self._acts = acts

    def answer(self, user: User, request: TournamentRequest) -> None:
        match request:
            case OpenTournament():
                _check_organizer(user)
                self._open(user, request)
            case RunTournament():
                _check_organizer(user)
                if request.round not in (None, len(self._current.running.rounds)):
                    raise Refusal("wrong_stage")
                self._director.obey(request.step)
                self._acts.add(user, f"tournament_{request.step}")
            case SignUp():
                self._sign_up(user, _whom(user, request.name))
            case Withdraw():
                self._withdraw(user, _whom(user, request.name))
        self._director.advance()
        self._director.rearm()

    def _open(self, user: User, request: OpenTournament) -> None:
        if (last := self._current.record) and last.stage != "finished":
            raise Refusal("tournament_running")
        for option in RANGES:
            check_number(option, getattr(request, option))
        rules = (request.rules or {}) | {"max_hands": request.hands}
        create = Create(None, request.preset, rules, request.hints, request.turn_seconds)
        table = seating.opened(create, self._presets, user.player, user.name)
        plan = TournamentPlan(
            preset=table.preset,
            rules=table.rules,
            rounds=request.rounds,
            final=request.final,
            minutes=request.minutes,
            bots=request.bots,
            hints=request.hints,
            turn_seconds=request.turn_seconds,
        )
        record = TournamentRecord(number=self._current.last_number + 1, plan=plan)
        self._current.save(record, lasting=math.inf)
        self._acts.add(user, "tournament_open")

    def _sign_up(self, asker: User, name: str) -> None:
        record = self._current.running
        if (user := self._online.get(name)) is None:
            raise Refusal("not_connected", name=name)
        known = record.entrant(name)
        if known is None and len(record.rounds) >= record.plan.rounds:
            raise Refusal("sign_up_closed")
        if known is None and len(record.entrants) >= MAX_PLAYERS:
            raise Refusal("tournament_full", most=MAX_PLAYERS)
        entrant = Entrant((known or user).name, user.player)
        self._current.save(record.with_entrant(entrant))
        self._log(asker, "sign_up", entrant.name)

    def _withdraw(self, asker: User, name: str) -> None:
        record = self._current.running
        if (entrant := record.entrant(name)) is None:
            raise Refusal("not_signed_up", name=name)
        if any(entrant.name in match.players for each in record.rounds for match in each):
            record = record.with_entrant(replace(entrant, withdrawn=True))
        else:
            record = replace(record, entrants=tuple(e for e in record.entrants if e != entrant))
        self._current.save(record)
        self._log(asker, "withdraw", entrant.name)

    def _log(self, asker: User, act: str, name: str) -> None:
        if likeness(name) == asker.likeness:
            log.info("Tournament: %s %s", act, name)
        else:
            self._acts.add(asker, f"tournament_{act}", name)


def _whom(user: User, name: str | None) -> str:
    if name is None:
        return user.name
    _check_organizer(user)
    return checked_name(name)


def _check_organizer(user: User) -> None:
    if not user.organizer:
        raise Refusal("not_organizer")
