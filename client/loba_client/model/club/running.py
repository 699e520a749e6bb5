"""The organizer's part in the club's book: the seasons, and taking all of it away."""

import time
from base64 import b64decode
from collections.abc import Iterator
from functools import partial
from typing import Literal

from loba_client.model.actions import Action
from loba_client.model.club.words import name_of
from loba_client.model.dialogs import Question
from loba_client.model.session.choosing import confirmed
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.book import ExportPart, GetExport, Period, RunSeason
from loba_protocol.club import GetStandings


def book_items(context: Context, season: Period) -> Iterator[Action]:
    def item(name: str, run: partial[None]) -> Action:
        about = Phrase(f"club.{name}_about", fallback="")
        return Action(name, run, Phrase(f"club.{name}", name=name_of(season)), about=about)

    yield item("download", partial(_download, context))
    yield item("name_season", partial(_ask_for_a_name, context, "name", season.name))
    if season.current:
        close = partial(_run, context, RunSeason("close"), Phrase("club.closed"))
        yield confirmed(context, item("close_season", close))
    else:
        yield item("open_season", partial(_ask_for_a_name, context, "open", ""))


def export_heard(context: Context, part: ExportPart) -> None:
    context.download = whole = (context.download or b"")[: part.start] + b64decode(part.data)
    if len(whole) < part.size:
        context.session.outbox.send(GetExport(len(whole)))
    else:
        context.download = None
        context.save_file(time.strftime("loba-%Y-%m-%d.zip"), whole)


def _download(context: Context) -> None:
    context.session.outbox.send(GetExport())
    context.download, context.advice = b"", Phrase("club.downloading")


def _ask_for_a_name(context: Context, step: Literal["open", "name"], typed: str) -> None:
    def answer(name: str) -> None:
        _run(context, RunSeason(step, name), Phrase(f"act.season_{step}", subject=name))

    context.question = Question(Phrase("club.which_name"), answer, typed=typed)


def _run(context: Context, request: RunSeason, told: Phrase) -> None:
    def done() -> None:
        context.advice = told
        context.session.outbox.send(GetStandings())  # which an open Club page follows

    context.session.outbox.send(request, done)
