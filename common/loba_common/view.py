"""What one seat may see. Clients, watchers, bots and hints get nothing else."""

from msgspec import Struct
from msgspec.structs import replace

from loba_common.cards import Card, Cards
from loba_common.events import Events
from loba_common.melds import Meld, Seat
from loba_common.state import Game, Phase, Result, SheetRow, Totals


class View(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag="state"):
    """Also the `state` message, field for field."""

    seq: int
    phase: Phase
    hand_no: int
    dealer: Seat
    turn: Seat
    hand: Cards
    counts: tuple[int, ...]
    scores: Totals
    out: tuple[bool, ...]
    melds: tuple[Meld, ...]
    discard: Card | None
    stock: int
    pot: int
    events: Events
    offers: tuple[Seat, ...]
    waiting: tuple[Seat, ...]
    seat: Seat | None = None
    drawn: Card | None = None
    can_undo: bool = False
    reentries: tuple[int, ...] = ()
    result: Result | None = None
    sheet: tuple[SheetRow, ...] = ()  # only between hands, so that a move costs the same all game
    winner: Seat | None = None
    sharing: tuple[Seat, ...] = ()
    stopped: bool = False

    @property
    def winners(self) -> tuple[Seat, ...]:
        return () if self.winner is None else (self.winner, *self.sharing)

    @property
    def unscored(self) -> bool:
        """The game was stopped in the middle of this hand."""
        return self.stopped and len(self.sheet) < self.hand_no

    @property
    def my_turn(self) -> bool:
        return self.phase in ("draw", "play") and self.turn == self.seat

    @property
    def has_melded(self) -> bool:
        return any(meld.owner == self.seat for meld in self.melds)


def view_of(game: Game, seat: Seat | None) -> View:
    """The game from a seat, or for a watcher."""
    return seen_from(public_view(game), game, seat)


def public_view(game: Game) -> View:
    return View(
        seq=game.seq,
        phase=game.phase,
        hand_no=game.hand_no,
        dealer=game.dealer,
        turn=game.turn,
        hand=(),
        counts=tuple(map(len, game.hands)),
        scores=game.scores,
        out=game.out,
        melds=game.melds,
        discard=game.discards[-1] if game.discards else None,
        stock=len(game.stock),
        pot=game.pot,
        events=game.events,
        offers=game.offers,
        waiting=game.waiting,
        reentries=game.reentries if any(game.reentries) else (),
        result=game.result,
        sheet=game.sheet if game.result else (),
        winner=game.winner,
        sharing=game.sharing,
        stopped=game.stopped,
    )


def seen_from(public: View, game: Game, seat: Seat | None) -> View:
    """Adds a seat's own cards. A table makes the public part once for all its seats."""
    if seat is None:
        return public
    hand = () if game.out[seat] else game.hands[seat]
    if seat != game.turn:
        return replace(public, seat=seat, hand=hand)
    can_undo = game.undo_to is not None
    return replace(public, seat=seat, hand=hand, drawn=game.drawn, can_undo=can_undo)
