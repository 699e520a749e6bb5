"""Things to read: the rules and the standings."""

from collections.abc import Iterator

from loba_client.model import debts
from loba_client.model.context import Context
from loba_client.model.dialogs import Page, Section
from loba_client.model.score_sheet import Row
from loba_client.model.wording import how_to_play, rule_sentences
from loba_client.texts import Phrase, Words
from loba_protocol.club import GetStandings, Standing


def rules(context: Context) -> Page:
    def sections() -> Iterator[Section]:
        table = context.session.table
        yield Section(Phrase("help.how"), how_to_play(table.rules) if table else how_to_play())
        if table:
            yield Section(Phrase("waiting.rules", preset=table.preset), list(rule_sentences(table)))

    table = context.session.table
    name = "help_sheet" if table and table.rules.turn == "sheet" else "help"  # its keys differ
    return Page(name, Phrase("panel.help"), sections)


def score_sheet(context: Context) -> Page:
    """In words, a hand to a line. A front end with a screen draws `session.sheet` instead."""

    def sections() -> Iterator[Section]:
        names = [name or Phrase("tag.you") for name in context.session.names]
        lines: list[Words] = [
            Phrase("sheet.row", n=row.hand_no, cells=list(_sheet_entries(row, names)))
            for row in context.session.sheet.rows
        ]
        yield Section(Phrase("score.sheet"), lines or [Phrase("sheet.empty")])

    return Page("sheet", Phrase("score.sheet"), sections)


def _sheet_entries(row: Row, names: list[Words]) -> Iterator[Phrase]:
    for name, cell in zip(names, row.cells, strict=False):
        if cell.joined_on is not None:
            yield Phrase("sheet.joined", name=name, total=cell.joined_on)
        elif cell.total is not None:
            key = "sheet.went_out" if cell.went_out else "sheet.adds"
            entry = Phrase(key, name=name, n=cell.points, total=cell.total)
            back = cell.reentered_on
            yield entry if back is None else Phrase("sheet.reentered", entry=entry, total=back)


def open_standings(context: Context) -> None:
    def sections() -> Iterator[Section]:
        standings = context.session.standings
        yield _league(Phrase("standings.tonight"), standings.tonight)
        yield from debts.sections(standings)
        yield _league(Phrase("standings.all_time"), standings.all_time)

    page = Page(
        "standings", Phrase("panel.standings"), sections, lambda: [debts.mark_paid(context)]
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
