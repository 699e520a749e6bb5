"""The lobby's tables and people. The server sends them whole once, and then only what changes."""

from typing import TypeAlias

from loba_client.model.session.written import PadRow
from loba_client.texts import Phrase
from loba_protocol.lobby import Presence, TableListed, TableRow, Tables, TableUnlisted, Terms

Change: TypeAlias = Tables | TableListed | TableUnlisted | Presence


class Listing:
    def __init__(self) -> None:
        self.tables: dict[int, TableRow] = {}
        self.people: dict[str, None] = {}  # in order of arrival

    def follow(self, change: Change) -> None:
        match change:
            case Tables():
                self.tables = {row.table: row for row in change.tables}
                self.people = dict.fromkeys(change.people)
            case TableListed():
                self.tables[change.row.table] = change.row
            case TableUnlisted():
                self.tables.pop(change.table, None)
            case Presence(here=True):
                self.people[change.name] = None
            case Presence():
                self.people.pop(change.name, None)


def is_open(row: TableRow) -> bool:
    return row.status == "waiting" and len(row.players) < row.seats


def table_phrase(row: TableRow) -> Phrase:
    key = f"lobby.row_{'open' if is_open(row) else 'kept' if row.kept else row.status}"
    heading = Phrase(
        "pad.row" if isinstance(row, PadRow) else key,
        table=row.table,
        preset=row.preset,
        n=row.seats - len(row.players),
        fallback=str(row.table),
    )
    if row.terms == Terms():
        return heading
    return Phrase("terms.row", row=heading, terms=terms_phrase(row.terms))


def terms_phrase(terms: Terms) -> Phrase:
    key = (
        "terms.both"
        if terms.stake and terms.hints
        else "terms.stake"
        if terms.stake
        else "terms.hints"
    )
    return Phrase(key, n=terms.stake)
