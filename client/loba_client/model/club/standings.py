"""The page of standings."""

from collections.abc import Iterator

from loba_client.model.club import debts
from loba_client.model.dialogs import Page, Section
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.club import GetStandings, Standing


def open_standings(context: Context) -> None:
    def sections() -> Iterator[Section]:
        standings = context.session.standings
        yield _league(Phrase("standings.tonight"), standings.tonight)
        yield from debts.sections(standings)
        yield _league(Phrase("standings.all_time"), standings.all_time)

    page = Page(
        "standings", Phrase("panel.standings"), sections, lambda: debts.payment_actions(context)
    )
    context.session.outbox.send(GetStandings(), lambda: context.open(page))


def _league(title: Phrase, rows: tuple[Standing, ...]) -> Section:
    if not rows:
        return Section(title, [Phrase("history.none")])
    columns = [Phrase(f"standings.{column}") for column in ("games", "wins", "points", "chips")]
    cells = [
        (row.name, str(row.games), str(row.wins), f"{row.points_a_hand:.1f}", f"{row.chips:+}")
        for row in rows
    ]
    in_words = [
        Phrase("standings.row", name=name, n=row.games, wins=row.wins, points=points, chips=chips)
        for row, (name, _, _, points, chips) in zip(rows, cells, strict=True)
    ]
    return Section(title, (), columns, cells, in_words)
