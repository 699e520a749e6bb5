"""A night, a season or a tournament, made ready to send round."""

from loba_client.model.club import words
from loba_client.model.dialogs import Poster
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_common.nights import night_of
from loba_protocol.book import MOST_ROWS, Club, GetClub, Period


def share_period(context: Context, wanted: Period) -> None:
    def show(club: Club) -> None:
        period = club.period
        if not club.leaders:
            context.notice = Phrase("club.nobody")
            return
        key = "tournament.champion" if period.champion else "club.leader"
        key = "club.best_of_the_night" if period.kind == "night" else key
        which = night_of(period.first) if period.kind == "night" else period.number or "time"
        heading = words.name_of(period), words.span_of(period)
        table, headline = (
            words.leaders(period, club.leaders),
            Phrase(key, name=club.leaders[0].name),
        )
        context.share(Poster(f"{period.kind}-{which}", *heading, headline, table))

    request = GetClub(wanted.kind, wanted.number or None, most=MOST_ROWS)
    context.session.outbox.ask(request, Club, show)
