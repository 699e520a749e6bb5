"""Make the server's parts, hand each what it needs, and say which handles which request."""

from functools import partial
from typing import Any, get_args

import trio
from msgspec.structs import replace

from loba_protocol.club import (
    GetAccuracy,
    GetGame,
    GetPlayer,
    GetRatings,
    GetReview,
    GetStandings,
    ListGames,
)
from loba_protocol.lobby import Create, DeleteRules, Join, Leave, ListTables, SaveRules, Say, Watch
from loba_protocol.people import AnswerClaim, GetMoveCode
from loba_protocol.requests import HostRequest, SeatRequest
from loba_protocol.tables import AskHint
from loba_protocol.tournaments import TournamentRequest
from loba_server import limits
from loba_server.bots.workers.runner import BotRunner
from loba_server.config import Config
from loba_server.lobby import history
from loba_server.lobby.admission import Admission
from loba_server.lobby.chat import Chats
from loba_server.lobby.claims import PendingClaims
from loba_server.lobby.credentials import Credentials
from loba_server.lobby.guesses import Guesses
from loba_server.lobby.identities import Identities
from loba_server.lobby.lobby import Lobby
from loba_server.lobby.lobby_requests import LobbyRequests
from loba_server.lobby.move_codes import MoveCodes
from loba_server.lobby.news import News
from loba_server.lobby.reviews import Reviews
from loba_server.lobby.router import Route, Router
from loba_server.lobby.rule_sets import RuleSets
from loba_server.lobby.table_requests import TableRequests
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.night_parts import NightParts
from loba_server.night.season import Season
from loba_server.night.tournament_parts import TournamentParts
from loba_server.rate_limit import RateLimit
from loba_server.storage.store import Store
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.outbox import Channel, Outbox


class Parts:
    """All but the sockets. No part is given this object."""

    def __init__(
        self,
        config: Config,
        addresses: tuple[str, ...],
        store: Store,
        bot_runner: BotRunner,
        nursery: trio.Nursery,
    ) -> None:
        self._disk = store.disk
        nursery.start_soon(store.disk.run)
        new_pilot = partial(Autopilot, bot_runner=bot_runner, config=config)
        tables = self.tables = OpenTables(store, new_pilot, nursery)
        lobby = Lobby(News(nursery))
        whereabouts = self.whereabouts = Whereabouts(lobby, tables)
        rule_sets = RuleSets(config.presets, store.disk, whereabouts)
        config = replace(config, presets=rule_sets.presets)
        night = NightParts(store, tables, whereabouts, nursery)
        identities = Identities(store, tables, whereabouts)
        guesses = Guesses()
        move_codes = MoveCodes(guesses)
        claims = self.claims = PendingClaims(whereabouts, nursery)
        admission = self.admission = Admission(
            config,
            addresses,
            Credentials(config, guesses),
            identities,
            move_codes,
            claims,
            whereabouts,
            night.door.check_entry,
        )
        tables.on_change += [lobby.list, claims.refresh]
        tables.on_close += [lobby.unlist, whereabouts.vacate, claims.refresh]

        in_lobby = LobbyRequests(config.presets, lobby, tables, whereabouts)
        at_table = TableRequests(config, tables, whereabouts, identities, admission, bot_runner)
        reviews = Reviews(store, bot_runner.review, whereabouts, nursery)
        from_archive = partial(history.answer, store)
        tournament = TournamentParts(config.presets, store, tables, whereabouts, night, nursery)
        season = Season(store.disk)
        night.records.with_rename.append(rule_sets.rows_for_rename)
        night.records.on_rename += [season.forget, rule_sets.rename]
        routes: dict[Any, Route] = {
            ListTables: Route(in_lobby.list_tables, for_screens=True),
            Create: Route(in_lobby.create),
            SaveRules: Route(rule_sets.save, limits.HEAVY_REQUEST_COST),
            DeleteRules: Route(rule_sets.delete, limits.HEAVY_REQUEST_COST),
            Join: Route(in_lobby.join),
            Watch: Route(in_lobby.watch, for_screens=True),
            Leave: Route(in_lobby.leave, for_screens=True),
            Say: Route(Chats(lobby, whereabouts, night.door.check_speech).say),
            TournamentRequest: Route(tournament.answer, limits.HEAVY_REQUEST_COST),
            GetRatings: Route(season.ratings, limits.HEAVY_REQUEST_COST),
            GetPlayer: Route(season.player, limits.HEAVY_REQUEST_COST),
            SeatRequest: Route(at_table.as_player),
            HostRequest: Route(at_table.as_host),
            AskHint: Route(at_table.hint, limits.HEAVY_REQUEST_COST),
            GetReview: Route(reviews.get_review, limits.HEAVY_REQUEST_COST),
            GetAccuracy: Route(reviews.get_accuracy, limits.HEAVY_REQUEST_COST),
            GetStandings: Route(from_archive, limits.HEAVY_REQUEST_COST, for_screens=True),
            ListGames | GetGame: Route(from_archive, limits.HEAVY_REQUEST_COST),
            GetMoveCode: Route(move_codes.issue, limits.HEAVY_REQUEST_COST),
            AnswerClaim: Route(claims.answer),
            **night.routes,
        }
        self._routes = {kind: routes[key] for key in routes for kind in get_args(key) or [key]}
        self._play = at_table.play
        self._pace = RateLimit(limits.REQUEST_BURST, limits.REQUESTS_A_SECOND)

    def new_router(self, channel: Channel) -> Router:
        outbox = Outbox(channel, self._disk)
        return Router(
            outbox, self.admission, self.whereabouts, self._play, self._routes, self._pace
        )
