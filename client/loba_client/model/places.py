"""Where a player can be, and what they can do there. A hand and its scores have their own files."""

from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.page import open_club, turn_to
from loba_client.model.club.person import open_player
from loba_client.model.dialogs import Question
from loba_client.model.lobby import devices, muting
from loba_client.model.lobby.new_pad import NewPad
from loba_client.model.lobby.new_table import NewTable
from loba_client.model.lobby.settings_menu import settings_menu
from loba_client.model.lobby.solo import GAMES, SoloSetup
from loba_client.model.lobby.terms import after_accepting
from loba_client.model.organizer.menu import organizer_actions
from loba_client.model.people.own_page import own_page_action
from loba_client.model.scorepad.page import open_pad
from loba_client.model.session import written
from loba_client.model.session.choosing import confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.listing import is_open
from loba_client.model.table import company, prompts, seats, sitting_down, stopping
from loba_client.model.table.adding_bots import bots_menu
from loba_client.model.table.leaving import leave_if_sure, quit_if_sure
from loba_client.model.table.pages import rules_page, score_sheet_page
from loba_client.model.tournament.page import tournament_actions, tournament_status_lines
from loba_client.texts import Phrase, Words
from loba_common.moves import Ready, Reenter
from loba_common.refusal import Refusal
from loba_common.rules import MIN_SEATS
from loba_protocol.book import GetClub
from loba_protocol.lobby import Create, Join, Say, TableRow, Watch
from loba_protocol.messages import Message
from loba_protocol.tables import Resume, Start, TableInfo
from loba_protocol.text import checked_chat


class Place:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.session = context.session

    def status(self) -> list[Words]:
        return []

    def actions(self) -> Iterator[Action]:
        yield from ()

    def refusal(self, name: str) -> Refusal:
        """For an action that is not here."""
        return Refusal("not_now")

    def heard(self, message: Message) -> None: ...


class Outside(Place):
    """On the way to a server."""

    def actions(self) -> Iterator[Action]:
        yield action("quit", self.context.quit)


class Room(Place):
    """Anywhere on a server."""

    between_games = False

    def actions(self) -> Iterator[Action]:
        context = self.context
        if prompt := prompts.current(context):
            yield from (prompt.yes, prompt.no)
        yield from organizer_actions(context)
        yield action("standings", partial(open_club, context), self.between_games)
        yield from tournament_actions(context)
        may_write = not self.session.table or context.venue == "solo"
        yield action("scorepad", lambda: context.open(NewPad(context).menu), may_write)
        for number, pad in self.session.pads.items():
            mine = pad.keeper == self.session.name
            yield action(
                f"pad:{number}",
                partial(open_pad, context, number),
                label="keep_score" if mine else "follow_pad",
            )
        alone = self.between_games and context.venue == "solo"
        yield action("my_page", partial(open_player, context, self.session.name), alone)
        yield action("new_game", lambda: context.open(SoloSetup(context).menu), alone)
        yield action(
            "games", partial(turn_to, context, GetClub("all", part="games")), not self.session.table
        )
        yield action("talk", self._talk, context.venue != "tutorial")
        yield action("manage", partial(seats.manage, context), any(seats.offers(context)))
        yield muting.mute_action(context)
        yield action("settings", context.opener(settings_menu))
        yield action("help", context.opener(rules_page))
        yield from devices.actions(context)
        yield own_page_action(context)
        yield company.emblem_action(context)
        yield action("quit", partial(quit_if_sure, context))

    def say(self, text: str, on_said: Callable[[], None] = lambda: None) -> None:
        def said() -> None:
            self.session.unsaid = ""
            on_said()

        self.session.outbox.send(Say(checked_chat(text)), said)
        self.session.unsaid = text

    def _talk(self) -> None:
        def answer(text: str) -> None:
            if text.strip():
                self.say(text)

        self.context.question = Question(
            Phrase("ask.say"), answer, typed=self.session.unsaid, chat=True
        )


class InLobby(Room):
    between_games = True

    @property
    def rows(self) -> list[TableRow]:
        pads = map(written.row_of, self.session.pads.values())
        tables = [*self.session.listing.tables.values(), *pads]
        return sorted(tables, key=lambda row: (not is_open(row), row.table))

    def status(self) -> list[Words]:
        profile = self.session.profile
        if profile and profile.outside:
            return [Phrase("refusal.claim_waiting")]
        usual = Phrase("lobby.choose" if self.session.listing.tables else "lobby.empty")
        if profile and profile.claim:
            usual = Phrase("claim.meanwhile", name=profile.name)
        return self.tournament_lines or [usual]

    @property
    def tournament_lines(self) -> list[Words]:
        """While one runs, it is what the lobby is about."""
        running = self.session.tournament and self.session.tournament.running
        return tournament_status_lines(self.session) if running else []

    def actions(self) -> Iterator[Action]:
        context = self.context
        yield action("new", lambda: context.open(NewTable(context).menu))
        for number, row in self.session.listing.tables.items():
            join = context.sender(Join(number, row.terms))
            asking = after_accepting(context, row.terms, join) if is_open(row) else join
            yield action(f"join:{number}", asking, self.may_sit(row), "join")
            yield action(f"watch:{number}", context.sender(Watch(number)), label="watch")
        yield from super().actions()

    def refusal(self, name: str) -> Refusal:
        return Refusal("no_such_table") if ":" in name else Refusal("not_at_a_table")

    def may_sit(self, row: TableRow) -> bool:
        mine = self.session.name in (*row.players, *row.owners)
        return is_open(row) or (
            mine and row.status != "finished" and row.table not in self.session.pads
        )


class AtTable(Room):
    """The turn's own actions are in `Playing`."""

    @property
    def table(self) -> TableInfo:
        assert self.session.table
        return self.session.table

    def actions(self) -> Iterator[Action]:
        context, table, view = self.context, self.table, self.session.view
        hosting, seated = self.session.is_host, len(table.players)
        preparing = hosting and table.status == "waiting"
        agreed = all(player.accepted for player in table.players)
        yield action("start", context.sender(Start()), preparing and seated >= MIN_SEATS and agreed)
        yield action("bot", context.opener(bots_menu), preparing and seated < table.seats)
        offered = view is not None and view.seat in view.offers
        awaited = view is not None and view.seat in view.waiting
        borrowed = table.rules.stake and table.you is not None and table.players[table.you].owner
        pay = partial(self.session.move, [Reenter(accept=True)])
        yield action("reenter", pay, offered and not borrowed)
        yield action("stay_out", partial(self.session.move, [Reenter(accept=False)]), offered)
        yield action("ready", partial(self.session.move, [Ready()]), awaited and not offered)
        over = view is not None and view.winner is not None and context.venue != "tutorial"
        yield company.rematch_action(context, table, over=over)
        may_change = hosting and over and context.venue != "solo"
        yield action("new_rules", lambda: context.open(NewTable(context, table).menu), may_change)
        yield from sitting_down.actions(context)
        yield from stopping.actions(context)
        yield from company.reactions(context, table)
        yield action("sheet", context.opener(score_sheet_page), view)
        for preset in GAMES if context.venue == "tutorial" else ():
            learn = context.sender(Create(preset=preset))
            yield Action(
                f"learn_{preset}", learn, Phrase(f"learn.{preset}"), preset != table.preset
            )
        yield action("leave", partial(leave_if_sure, context))
        yield from super().actions()

    def refusal(self, name: str) -> Refusal:
        if self.table.kept and not name.startswith(("new", "join", "watch")):
            return Refusal("game_kept")
        if name.startswith(("new", "join", "watch")):
            return Refusal("at_a_table")
        if (view := self.session.view) is None:
            return Refusal("not_started")
        return Refusal("hand_is_over" if view.result else "not_your_turn")


class WaitingRoom(AtTable):
    def status(self) -> list[Words]:
        table = self.table
        if not table.hosted:
            return [*tournament_status_lines(self.session), Phrase("tournament.starts_itself")]
        if undecided := [player.name for player in table.players if not player.accepted]:
            return [Phrase("terms.awaited", names=undecided)]
        if not self.session.is_host:
            return [Phrase("waiting.guest", name=table.players[table.host].name)]
        return [Phrase("waiting.ready" if len(table.players) >= MIN_SEATS else "waiting.alone")]


class KeptGame(WaitingRoom):
    """At a game that was kept for another night, until its players are all back."""

    @property
    def _absent(self) -> list[str]:
        return [player.name for player in self.table.players if not player.connected]

    def status(self) -> list[Words]:
        hand_no = self.session.view.hand_no if self.session.view else 0
        return [Phrase("stop.kept", n=hand_no, names=self._absent)]

    def actions(self) -> Iterator[Action]:
        context, label = self.context, Phrase("stop.resume", names=self._absent)
        go_on = Action("", context.sender(Resume()), label, about=Phrase("stop.resume_about"))
        asking = confirmed(context, go_on, lambda: self.session.table)
        yield action("resume", asking.run, self.table.you is not None)
        yield from (a for a in super().actions() if a.name not in ("ready", "reenter", "stay_out"))
