"""Things to read at a table: the rules, the moves and the score sheet."""

from collections.abc import Iterator

from loba_client.model.dialogs import Page, Section
from loba_client.model.lobby.rule_words import how_to_play, rule_sentences
from loba_client.model.session.context import Context
from loba_client.model.session.narration import last_turns
from loba_client.model.session.score_sheet import Row
from loba_client.texts import Phrase, Words

_TURNS_LISTED = 60


def rules_page(context: Context) -> Page:
    def sections() -> Iterator[Section]:
        table = context.session.table
        yield Section(Phrase("help.how"), how_to_play(table.rules) if table else how_to_play())
        if table:
            yield Section(Phrase("waiting.rules", preset=table.preset), list(rule_sentences(table)))

    table = context.session.table
    name = "help_sheet" if table and table.rules.turn == "sheet" else "help"  # its keys differ
    return Page(name, Phrase("panel.help"), sections)


def moves_page(context: Context) -> Page:
    def sections() -> Iterator[Section]:
        moves = (entry for entry in reversed(context.session.log) if entry.kind != "chat")
        lines = [entry.words for entry in last_turns(moves, _TURNS_LISTED)]
        yield Section(Phrase("moves.latest_first"), lines)

    return Page("moves", Phrase("moves.title"), sections)


def score_sheet_page(context: Context) -> Page:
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
