"""Store a game's result whole, so that reading it replays nothing, and add it to the standings."""

from collections.abc import Iterator

from msgspec import Struct

from loba_common.rules import Rules
from loba_common.scoring import chips_won
from loba_common.state import Game, SheetRow
from loba_protocol.text import BOT_NAMES
from loba_server.storage.journal import Statement, to_json
from loba_server.storage.table_record import TableRecord

ALL_TIME = 0  # in place of an evening's number

_COUNT_GAME = """INSERT INTO standings VALUES (?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT (evening, player)
DO UPDATE SET name = excluded.name, games = games + 1, wins = wins + excluded.wins,
hands = hands + excluded.hands, points = points + excluded.points, chips = chips + excluded.chips"""


class Finisher(Struct, frozen=True):
    name: str
    bot: bool
    won: bool
    total: int
    hands: int
    points: int
    reentries: int
    chips: int


class Outcome(Struct, frozen=True):
    preset: str
    rules: Rules
    pot: int
    players: tuple[Finisher, ...]
    sheet: tuple[SheetRow, ...]
    stopped: bool = False

    def __post_init__(self) -> None:
        winners = sum(player.won for player in self.players)
        if not winners or (winners > 1 and not self.stopped):
            raise ValueError("a game has one winner, unless it was stopped on a tie")


class FinishedGame(Struct, frozen=True):
    game: int
    ended: int
    evening: int
    outcome: Outcome


def outcome_of(record: TableRecord, game: Game) -> Outcome:
    players = tuple(_finishers(record, game))
    return Outcome(record.preset, game.rules, game.pot, players, game.sheet, game.stopped)


def result_rows(finished: FinishedGame, _: TableRecord) -> Iterator[Statement]:
    row = finished.game, finished.ended, finished.evening, to_json(finished.outcome)
    yield "INSERT INTO results (game, ended, evening, outcome) VALUES (?, ?, ?, ?)", row
    for period in (ALL_TIME, finished.evening):
        for p in finished.outcome.players:
            yield (
                _COUNT_GAME,
                (period, p.name.casefold(), p.name, p.won, p.hands, p.points, p.chips),
            )


def _finishers(record: TableRecord, game: Game) -> Iterator[Finisher]:
    free_names = (name for name in BOT_NAMES if name not in record.names)
    for seat, (chair, chips) in enumerate(zip(record.chairs, chips_won(game), strict=True)):
        rows = game.sheet[chair.since :]
        points = [added for row in rows if (added := row.points[seat]) is not None]
        yield Finisher(
            # What a bot makes of a removed player's seat is not theirs.
            name=next(free_names) if chair.removed else chair.name,
            bot=chair.player is None or chair.removed,
            won=seat in game.winners,
            total=game.scores[seat],
            hands=len(points),
            points=sum(points),
            reentries=game.reentries[seat],
            chips=chips,
        )
