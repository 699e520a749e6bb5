"""Things to read at a table: the rules, the moves and the score sheet."""

from collections.abc import Iterator

from loba_client.model.dialogs import Page, Section
from loba_client.model.lobby.rule_words import how_to_play, rule_sentences
from loba_client.model.session.context import Context
from loba_client.model.session.narration import last_turns
from loba_client.texts import Phrase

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
    def sections() -> Iterator[Section]:
        yield Section("", sheet=context.session.own_sheet)

    return Page("sheet", Phrase("score.sheet"), sections)
