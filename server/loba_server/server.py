"""Put the subjects together, and say in what order they follow up each other's changes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import trio

from loba_protocol.basics import Notice
from loba_server import limits
from loba_server.bots.workers.runner import BotRunner
from loba_server.chores import Chores
from loba_server.club.book import Book
from loba_server.club.debts import Debts
from loba_server.club.downloads import Downloads
from loba_server.club.pad_requests import PadRequests
from loba_server.club.pads import Pads
from loba_server.club.pages import ClubPages
from loba_server.club.past_games import past_game_routes
from loba_server.club.ratings import RatingPages
from loba_server.club.result_notices import ResultNotices
from loba_server.club.results import Results
from loba_server.club.reviews import Reviews
from loba_server.club.seasons import Seasons
from loba_server.config import Config
from loba_server.hosting.desk import HostDesk
from loba_server.lobby.chat import Chats
from loba_server.lobby.claims import PendingClaims
from loba_server.lobby.entrance import Entrance
from loba_server.lobby.lobby import Lobby
from loba_server.lobby.news import News
from loba_server.lobby.own_page import OwnPages
from loba_server.lobby.requests import LobbyRequests
from loba_server.lobby.router import Handlers, Router
from loba_server.lobby.rule_sets import RuleSets
from loba_server.organizer.forgetting import Forgetting
from loba_server.organizer.log import OrganizerLog
from loba_server.organizer.overview import Overviews
from loba_server.organizer.powers import Powers
from loba_server.organizer.renaming import Renaming
from loba_server.people.credentials import Credentials
from loba_server.people.directory import People
from loba_server.people.guesses import Guesses
from loba_server.people.mail import Mail
from loba_server.people.move_codes import MoveCodes
from loba_server.people.outbox import Channel
from loba_server.people.penalties import Penalties
from loba_server.people.person import Person
from loba_server.people.pins import Pins
from loba_server.people.profiles import Profiles
from loba_server.people.reception import Reception
from loba_server.people.user import Online, broadcast, notify
from loba_server.rate_limit import RateLimit
from loba_server.storage.database import Database
from loba_server.tables.announcer import row_of
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.changes import Changes, EndedGame
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.requests import TableRequests
from loba_server.tables.store import TableStore
from loba_server.tables.votes import Votes
from loba_server.tables.watchers import Watchers
from loba_server.tournaments.current import CurrentTournament
from loba_server.tournaments.director import Director
from loba_server.tournaments.news import TournamentNews
from loba_server.tournaments.requests import TournamentRequests
from loba_server.tournaments.round_tables import RoundTables
from loba_server.tournaments.store import in_the_book, titles

log = logging.getLogger(__name__)


class Server:
    """All but the sockets. No subject is given this object."""

    def __init__(
        self, config: Config, db: Database, bot_runner: BotRunner, nursery: trio.Nursery
    ) -> None:
        chores, acts = Chores(nursery), OrganizerLog(db)
        changes = self._changes = Changes()

        people = self.people = People(db)
        online = self.online = Online()
        penalties = self._penalties = Penalties(db, people)
        profiles, pins, guesses = Profiles(people, online), Pins(people), Guesses()
        self._profiles, move_codes = profiles, MoveCodes(people, guesses)
        self._forgetting = Forgetting(db, people, self._people_in_use)
        reception = Reception(
            config.key, people, online, penalties, move_codes, self._forgetting.forget_now
        )

        rule_sets = self._rule_sets = RuleSets(config.presets, db, people, online)
        presets = rule_sets.presets
        new_pilot = partial(Autopilot, bot_runner=bot_runner, config=config, db=db)
        store = TableStore(db)
        tables = self.tables = OpenTables(
            store, people, online, changes, new_pilot, self.follow_up, chores
        )
        self._votes = Votes(tables)
        watchers = self._watchers = Watchers(people, online)
        at_table = TableRequests(tables, self._votes, watchers, presets, config.grace, bot_runner)

        self._lobby = Lobby(online, News(chores))
        at_the_door = penalties, Credentials(config, guesses), reception, profiles
        entrance = Entrance(config, people, online, *at_the_door, tables, rule_sets, changes)
        self.entrance = entrance

        seasons = Seasons(db, acts.add)
        results = self.results = Results(db, people, seasons.open_one)
        pads = self._pads = Pads(db, people, online, store.number_for_a_pad)
        mail = self._mail = Mail(db, online)
        self._debts = Debts(db, people, mail, acts.add)
        self._ratings = RatingPages(db, people, titles)
        self._notices = ResultNotices(online, mail)

        current = self._tournament = CurrentTournament(db, changes)
        self._round = RoundTables(current, tables, pads, online, penalties, mail)
        followers = self._debts, self._ratings, profiles, mail, acts.add, current.follow_revision
        book = self._book = Book(db, people, online, results, *followers)
        on_pads = people, online, penalties, presets, store.add_game, self._round.add_written
        self._director = Director(current, self._round, db)
        self._tournament_news = TournamentNews(current, people, online, tables)

        changes_of_name = self._merge, self._rename
        renaming = Renaming(
            db, people, online, penalties, reception, tables, pads, entrance, *changes_of_name
        )
        overviews = Overviews(people, online, penalties, tables, renaming, acts, chores)
        identity = penalties, pins, profiles, reception, entrance
        self._claims = PendingClaims(
            people, online, *identity, tables, changes, renaming.merge, acts.add
        )
        powers_over = people, online, penalties, profiles, tables, watchers, entrance

        self.desk = HostDesk(config, db, online, chores)

        subjects = (
            self.desk,
            *(move_codes, self._claims, rule_sets, at_table, self._debts, self._ratings, overviews),
            OwnPages(people, *identity, self._rename, changes),
            LobbyRequests(presets, self._lobby, tables),
            Chats(self._lobby, tables, penalties),
            *(seasons, book, PadRequests(pads, book, results, *on_pads)),
            *(ClubPages(db, results, self._ratings, in_the_book), Downloads(db.folder, chores)),
            Reviews(db, people, online, bot_runner.review, chores),
            TournamentRequests(presets, current, self._director, people, online, acts.add),
            Powers(*powers_over, renaming, acts, overviews, changes),
        )
        routes = past_game_routes(db, self.results)
        for subject in subjects:
            routes |= subject.routes
        pace = RateLimit(limits.REQUEST_BURST, limits.REQUESTS_A_SECOND)
        self._handlers = Handlers(db, online, entrance, at_table.play, routes, self.follow_up, pace)

        nursery.start_soon(db.run, self._disk_stalled)
        chores.start(self._director.keep_time, self._look_again)
        chores.start(self._forgetting.run)
        self._look_again()

    def new_router(self, channel: Channel) -> Router:
        return Router(channel, self._handlers)

    def follow_up(self) -> None:
        """After each request and each timer. It never waits, so all is in one transaction."""
        while self._changes.pending:
            with _surviving_bugs():
                self._follow(self._changes.take())

    def _follow(self, changes: Changes) -> None:
        for user in changes.moved:
            self._lobby.follow_move(user)
        for ended in changes.ended_games:
            with _surviving_bugs():
                self._game_ended(ended)
        for number in changes.tables:
            with _surviving_bugs():
                self._table_changed(number)
        for user in changes.arrived:
            self._mail.greet(user)
            self._claims.greet(user)
            self._tournament_news.greet(user)
            self._pads.greet(user)
            self.desk.greet(user)
            self._forgetting.follow_arrival()
        self._claims.refresh()
        # The director judges by tables that are at rest, and the news tells what came of that.
        if not self._changes.pending:
            self._director.advance()
        if not self._changes.pending:
            self._tournament_news.tell()

    def _game_ended(self, ended: EndedGame) -> None:
        if ended.game.winner is None:
            self._notices.tell_dropped(ended)
            return
        self._book.add(finished := self.results.dealt(ended))
        self._round.add_result(ended, finished)
        self._notices.tell_result(ended.table, finished)

    def _table_changed(self, number: int) -> None:
        if (table := self.tables.by_number.get(number)) is None:
            self._lobby.unlist(number)
            return
        with self.tables.guarding(table):
            self._votes.review(table)
            self._watchers.review(table)
            self.tables.announce(table)
            self._lobby.list(row_of(table, self.people.name_of))
            self._profiles.note_a_game(*(table.seat_of if table.setup.kept else ()))

    def _merge(self, old: Person, into: Person) -> None:
        for table in self.tables.by_number.values():
            if old.id in table.setup.people:
                table.merge(old.id, into.id)
        owners = self._penalties, self._rule_sets, self.results, self._debts, self._mail
        for subject in (*owners, self._tournament, self._pads):
            subject.merge(old.id, into.id)
        self.people.merge(old, into)
        self._follow_rename(into)

    def _rename(self, person: Person, name: str) -> None:
        if name != person.name:
            notify(self.online.everyone, "now_called", name=person.name, to=name)
        self.people.change(person, name=name)
        self._profiles.tell(person.id)
        for user in self.online.those_of(person.id):
            self._changes.note_move(user)
            if user.table:
                self._changes.note_table(user.table)
        self._follow_rename(person)

    def _follow_rename(self, person: Person) -> None:
        self._ratings.forget()
        self._rule_sets.follow_rename(person.id)
        self._pads.follow_rename(person.id)
        for table in self.tables.by_number.values():
            if person.id in table.setup.people:
                self._changes.note_table(table.number)
        self._changes.note()

    def _people_in_use(self) -> set[int]:
        at_tables = (table.setup.people for table in self.tables.by_number.values())
        return self._penalties.people.union(
            self.online.people, self._mail.waiting, self._pads.people, *at_tables
        )

    def _disk_stalled(self, stalled: bool) -> None:
        broadcast(
            self.online.everyone, Notice("disk_stalled" if stalled else "disk_back"), urgent=True
        )
        if not stalled:
            self.tables.restart_clocks()
        self._director.follow_stall()
        self._look_again()

    def _look_again(self) -> None:
        self._changes.note()
        self.follow_up()


@contextmanager
def _surviving_bugs() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("Following up a change hit a bug")
