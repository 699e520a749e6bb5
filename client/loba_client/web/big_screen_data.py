"""The model, as the big screen's template wants to read it. Making one changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from loba_client.model.client import Client
from loba_client.model.lobby import devices
from loba_client.model.session import written
from loba_client.model.session.narration import Entry, last_turns
from loba_client.model.sheets import Sheet
from loba_client.model.table import wording
from loba_client.texts import Words
from loba_client.web.board import Board
from loba_client.web.template_data import fresh_announcement
from loba_protocol.club import Standing
from loba_protocol.lobby import TableRow
from loba_protocol.tables import TableInfo
from loba_protocol.tournaments import Placing

_TABLES_A_PAGE, _PLACES_A_PAGE = 4, 14
_LEADERS, _MOVES, _HANDS = 5, 3, 7


def in_play(table: TableRow | TableInfo) -> bool:
    """A game that is kept for another night still has the status of one in play."""
    return table.status == "playing" and not table.kept


class SidePage(NamedTuple):
    tables: Sequence[TableRow] = ()
    places: Sequence[tuple[int, Placing]] = ()


class BigScreenData:
    wording, written = wording, written

    def __init__(self, client: Client, pages_turned: int) -> None:
        self.client, self.session = client, client.session
        self.inside = self.session.welcome is not None and client.question is None
        self.tournament = self.session.tournament
        self.places = list(enumerate(self.tournament.news.standings, 1)) if self.tournament else []
        self.seating = self._seating()
        self.board = None if self.seating else self._board()
        self.pages = self._pages()
        pads = [] if self.tournament and self.tournament.running else [*self.session.pads.values()]
        self.pad = pads[pages_turned % len(pads)] if pads else None
        self.page = self.pages[pages_turned % len(self.pages)]

    def _seating(self) -> list[tuple[int, list[str]]]:
        """Each table of a round that is about to be dealt, with its players."""
        tables: dict[int, list[str]] = {}
        if self.tournament and self.tournament.news.stage == "seated":
            for entry in self.tournament.news.standings:
                if entry.table:
                    tables.setdefault(entry.table, []).append(entry.name)
        return sorted(tables.items())

    def _board(self) -> Board | None:
        table, view = self.session.table, self.session.view
        if table and view and in_play(table):
            return Board(view, table.players, self.session.events)
        return None

    def _pages(self) -> list[SidePage]:
        """What takes turns at the side: whatever the rest of the screen does not show."""
        rows = () if self.seating else self.session.listing.tables.values()
        tables = [row for row in rows if in_play(row) or (row.status == "waiting" and not row.kept)]
        tables += () if self.seating else map(written.row_of, self.session.pads.values())
        running = self.tournament and self.tournament.running
        places = self.places if running and (self.board or self.seating) else []
        pages = [
            SidePage(tables=tables[n : n + _TABLES_A_PAGE])
            for n in range(0, len(tables), _TABLES_A_PAGE)
        ]
        pages += [
            SidePage(places=places[n : n + _PLACES_A_PAGE])
            for n in range(0, len(places), _PLACES_A_PAGE)
        ]
        return pages or [SidePage()]

    @property
    def league(self) -> tuple[str, Sequence[Standing]]:
        """The period, and its leaders. A tournament's own standings take their place."""
        standings = self.session.standings
        period = "tonight" if standings.tonight else "all_time"
        running = self.tournament and self.tournament.running
        return period, () if running else getattr(standings, period)[:_LEADERS]

    @property
    def pad_sheet(self) -> Sheet:
        assert self.pad
        sheet = written.sheet_of(written.game_on(self.pad), self.pad.players)
        return sheet._replace(rows=sheet.rows[-_HANDS:])

    @property
    def moves(self) -> list[Entry]:
        moves = (entry for entry in reversed(self.session.log) if entry.kind == "move")
        return last_turns(moves, _MOVES)[::-1]

    @property
    def announcement(self) -> Words | None:
        return fresh_announcement(self.session)

    @property
    def link(self) -> str:
        return devices.link_to(self.client) if self.session.invites else ""
