"""The club's tables and headings, for its page and for its pictures."""

import time
from collections.abc import Sequence

from loba_client.model.dialogs import Section
from loba_client.texts import Phrase, Words
from loba_common.nights import night_of
from loba_protocol.book import Leader, Period
from loba_protocol.cast import names_a_bot
from loba_protocol.club import SETTLED_AFTER_GAMES, GameRow, Rating

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def date_of(ended: int) -> Phrase:
    night = night_of(ended)
    month = Phrase(f"month.{_MONTHS[night.month - 1]}")
    return Phrase("club.date", day=night.day, month=month, year=night.year)


def name_of(period: Period) -> Words:
    if period.kind == "night":
        return date_of(period.first) if period.games else Phrase("standings.tonight")
    return period.name or Phrase(f"club.{period.kind}_name", n=period.number)


def span_of(period: Period) -> Phrase:
    """How many games it had, and when."""
    if period.kind == "night" or not period.first:
        return Phrase("club.games_played", n=period.games)
    one_day = night_of(period.first) == night_of(period.last)
    first, last = date_of(period.first), date_of(period.last)
    return Phrase("club.on" if one_day else "club.between", n=period.games, first=first, last=last)


def leaders(period: Period, rows: Sequence[Leader], start: int = 0) -> Section:
    figures = {
        "tournament.points": [str(row.score) for row in rows if period.kind == "tournament"],
        "club.nights": [str(row.nights) for row in rows if period.kind in ("season", "all")],
        "club.won": [f"{row.wins}/{row.games}" for row in rows],
        "club.a_hand": list(map(_a_hand, rows)),
        "standings.chips": [f"{row.chips:+}" for row in rows],
    }
    if not any(row.nights for row in rows):  # as with bots
        del figures["club.nights"]
    if not any(row.chips for row in rows):
        del figures["standings.chips"]
    shown = {key: column for key, column in figures.items() if column}
    names = (Phrase("club.placed", n=n, name=row.name) for n, row in enumerate(rows, start + 1))
    cells: list[Sequence[Words]] = list(zip(names, *shown.values(), strict=True))
    in_words = [] if period.kind == "tournament" else list(map(_leader_phrase, rows))
    return Section("", (), list(map(Phrase, shown)), cells, in_words)


def _leader_phrase(row: Leader) -> Phrase:
    figures = {"wins": row.wins, "points": _a_hand(row), "chips": f"{row.chips:+}"}
    told = Phrase("standings.row", name=row.name, n=row.games, **figures)
    return Phrase("standings.attended", row=told, n=row.nights) if row.nights > 1 else told


def _a_hand(row: Leader) -> str:
    return f"{row.points_a_hand:.1f}"


def ratings(rows: Sequence[Rating], start: int) -> Section:
    notes = [] if rows else [Phrase("season.none")]
    if any(row.provisional for row in rows):
        notes.append(Phrase("season.provisional", n=SETTLED_AFTER_GAMES))
    names = [Phrase("club.placed", n=n, name=row.name) for n, row in enumerate(rows, start + 1)]
    figures = ((f"{r.rating}{'?' * r.provisional}", str(r.games), str(r.wins)) for r in rows)
    return Section(
        "",
        notes,
        [Phrase(key) for key in ("season.rating", "standings.games", "standings.wins") if rows],
        [(name, *rest) for name, rest in zip(names, figures, strict=True)],
        [Phrase("season.row", name=row.name, rest=rating_summary(row)) for row in rows],
    )


def rating_summary(rating: Rating) -> Phrase:
    key = "season.summary_provisional" if rating.provisional else "season.summary"
    return Phrase(key, rating=rating.rating, n=rating.games, wins=rating.wins)


def game_phrase(row: GameRow) -> Phrase:
    line = Phrase(
        "history.row",
        game=row.game,
        when=time.strftime("%Y-%m-%d %H:%M", time.localtime(row.ended)),
        winner=row.winner,
        names=[name for name in row.players if name not in row.winner.split(", ")],
        n=row.hands,
    )
    if row.written:
        return Phrase("history.unconfirmed" if row.unconfirmed else "history.written", row=line)
    among_people = sum(not names_a_bot(name) for name in row.players) > 1
    return Phrase("history.coached", row=line) if row.coached and among_people else line
