"""A player on the client's own network code and `Session`."""

import asyncio

from loba_client.model.session.context import Context
from loba_client.model.session.session import Session, SessionListener
from loba_client.model.session.settings import Preferences
from loba_common.moves import Draw, TurnMove, Undo
from loba_common.plays import legal_moves
from loba_common.view import View
from loba_protocol.lobby import Create, Join
from loba_protocol.people import Welcome
from loba_protocol.tables import AcceptTerms, AddBot, Rematch, Start
from loba_server.bots import choose

RULES = {"max_hands": 2, "limit": 30, "number_cards": "face", "stake": 5}
# What a request may be told when it was decided on a link that has since broken.
OVERTAKEN = {"stale", "not_awaited", "not_between_hands", "no_offer", "at_a_table", "table_full"}
OVERTAKEN |= {"already_started", "not_started", "not_finished", "not_accepted"}


class Player(SessionListener):
    """Plays on while there are faults to come, and notes all that it is shown and promised."""

    def __init__(self, name, host_name, proxy, rng):
        self.name = name
        self.token = None
        self.session = Session()
        self.session.listeners.append(self)
        self.context = Context(self.session, Preferences())
        self.shown = []  # (game, view)
        self.decided = set()  # (game, seat, when, move)
        self.confirmed = []
        self.complaints = []
        self._host_name = host_name
        self._proxy = proxy
        self._rng = rng
        self._news = asyncio.Event()

    def heard(self, message):
        if isinstance(message, Welcome):
            if self.token not in (None, message.token):
                self.complaints.append("the token was lost")
            self.token = message.token
        if isinstance(message, View):
            game = self.session.table.game
            self.shown.append((game, message))
        if self.session.audit.verdict == "failed":
            self.complaints.append("the check of the deals failed")
        self._news.set()

    def refused(self, why):
        self.complaints.append(why)

    @property
    def finished(self):
        return self.session.view is not None and self.session.view.phase == "game_over"

    @property
    def at_rest(self):
        return self.finished and not self.trouble and not self.session.outbox.busy

    @property
    def trouble(self):
        return self.session.trouble

    @property
    def game(self):
        return self.session.table.game

    @property
    def steps(self):
        return len(self.shown)

    async def play(self):
        while True:
            await self._news.wait()
            if self._proxy.phones:
                await asyncio.sleep(0.02)  # leaves the machine to them
            self._news.clear()
            if self.session.outbox.wire and not self.session.outbox.busy:
                self._act()

    def _act(self):
        session, table, hosting = self.session, self.session.table, self.name == self._host_name
        if table is None:
            if hosting:
                self._send(Create(seats=3, rules=RULES))
            for row in session.listing.tables.values():
                if not hosting and row.players[0] == self._host_name:
                    self._send(Join(row.table))
        elif not table.players[table.you].accepted:
            self._send(AcceptTerms(table.terms))
        elif not all(player.accepted for player in table.players):
            return
        elif session.awaited:
            self._move(table, session.view)
        elif hosting and table.status == "waiting" and len(table.players) > 1:
            self._send(AddBot("easy") if len(table.players) == 2 else Start())
        elif hosting and self.finished and self._proxy.plan:
            self._send(Rematch())

    def _move(self, table, view):
        # A take and its undo come back to the same position, where a repeat would be legal.
        wavering = [m for m in legal_moves(table.rules, view) if m in (Draw("discard"), Undo())]
        waver = wavering and self._rng.random() < 0.15
        move = wavering[0] if waver else choose("easy", table.rules, view, ())
        decision = (table.game, view.seat, when(view, move), move)
        self.decided.add(decision)
        seq = view.seq if isinstance(move, TurnMove) else None
        self._send(move, lambda: self.confirmed.append(decision), seq)

    def _send(self, request, on_ok=None, seq=None):
        def on_error(error):
            if error.reason not in OVERTAKEN:
                self.complaints.append(error)

        self.session.outbox.send(request, on_ok, on_error, seq)


def when(position, move):
    """A turn's move belongs to one state, and an answer between hands to one hand."""
    return position.seq if isinstance(move, TurnMove) else position.hand_no
