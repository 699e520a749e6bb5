"""How a game with real cards stands, and the words for it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from loba_client.model.session.score_sheet import sheet_rows
from loba_client.model.sheets import Sheet
from loba_client.texts import Phrase
from loba_common.scorepad import game_of
from loba_common.scoring import reentry_total
from loba_common.state import Game
from loba_protocol.lobby import TableRow, Terms
from loba_protocol.scorepads import PadInfo


class PadRow(TableRow, frozen=True):
    """A scorepad is listed among the tables."""


@lru_cache(maxsize=128)
def game_on(pad: PadInfo) -> Game:
    return game_of(pad.written, pad.players)


def row_of(pad: PadInfo) -> PadRow:
    game, seats = game_on(pad), len(pad.players)
    row = PadRow(pad.pad, pad.players, seats, pad.preset, "playing", terms=Terms(game.rules.stake))
    return replace(row, hand_no=game.hand_no + (game.winner is None), totals=game.scores)


def sheet_of(game: Game, names: Sequence[str], *, correctable: bool = False) -> Sheet:
    rows = sheet_rows(game.sheet, dict(enumerate(game.went_out, 1)), game.scores)
    return Sheet(names, rows, game.scores, correctable)


def how_it_stands(pad: PadInfo) -> Iterator[Phrase]:
    game, names = game_on(pad), pad.players
    if game.winner is not None:
        yield Phrase("pad.wins", name=names[game.winner])
    elif game.seats_in[1:]:
        yield Phrase("pad.deals", name=names[game.dealer], n=game.hand_no + 1)
    yield from (offer(pad, seat) for seat in game.offers)
    if gone := [n for seat, n in enumerate(names) if game.out[seat] and seat not in game.offers]:
        yield Phrase("pad.out", names=gone)
    if game.pot:
        yield Phrase("pad.pot", n=game.pot)


def offer(pad: PadInfo, seat: int) -> Phrase:
    game = game_on(pad)
    total, stake = reentry_total(game.rules, game.scores, game.out), game.rules.stake
    key = "pad.offer_staked" if stake else "pad.offer"
    return Phrase(key, name=pad.players[seat], total=total, n=stake)
