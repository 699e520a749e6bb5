"""Start a game and move it on. The same rules, seed and moves always give the same game."""

from msgspec.structs import replace

from loba_common import events, sheet_turn
from loba_common.cards import DECK, JOKER, Card, without
from loba_common.legality import after_play, check
from loba_common.melds import Seat
from loba_common.moves import (
    AddSeat,
    AnyMove,
    Discard,
    Draw,
    EndTurn,
    LayOff,
    MoveTop,
    Play,
    PutDown,
    Ready,
    Reenter,
    Stop,
    Swap,
    Undo,
)
from loba_common.refusal import Refusal
from loba_common.rules import BLOCKED_AFTER_TURNS, HAND_SIZE, MAX_SEATS, MIN_SEATS, Rules
from loba_common.scoring import end_hand, reentered, won_by
from loba_common.shuffle import draw_lot, shuffled
from loba_common.state import Game, replaced
from loba_common.table_moves import add_seat, stop
from loba_common.view import view_of


def new_game(rules: Rules, seats: int, seed: bytes) -> Game:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
    zeros = (0,) * seats
    dealer = draw_lot(seed, "dealer", seats)
    game = Game(
        rules=rules, seed=seed, scores=zeros, out=(False,) * seats, reentries=zeros, dealer=dealer
    )
    game = _deal(game, dealer)
    return replace(game, seq=1, log=game.events)


def apply(game: Game, seat: Seat, move: AnyMove) -> Game:
    """The game after a seat's move. An illegal move raises `Refusal`."""
    moved = _moved(game, seat, move)
    log = game.log + moved.events if moved.hand_no == game.hand_no else moved.events[-1:]
    return replace(moved, seq=game.seq + 1, log=log)


def _moved(game: Game, seat: Seat, move: AnyMove) -> Game:
    if isinstance(move, Play):
        return _play(game, seat, move)
    if isinstance(move, AddSeat | Stop):
        return stop(game) if isinstance(move, Stop) else add_seat(game)
    check(game.rules, view_of(game, seat), move)
    match move:
        case Draw():
            return _draw(game) if move.source == "stock" else _take(game)
        case Discard():
            return _discard(game, move.card)
        case MoveTop():
            return sheet_turn.move_top(_stocked(game), move)
        case EndTurn():
            return _next_turn(sheet_turn.without_discard(game))
        case Undo():
            return _undo(game)
        case Ready() | Reenter():
            return _answer(game, seat, move)


def _deal(game: Game, dealer: Seat) -> Game:
    hand_no = game.hand_no + 1
    deck = list(shuffled(DECK, game.seed, f"deal {hand_no}"))
    hands = tuple(() if out else tuple(deck.pop() for _ in range(HAND_SIZE)) for out in game.out)
    while deck[-1] == JOKER and game.rules.joker_upcard == "buried":
        deck.insert(0, deck.pop())
    turned_up = deck.pop()
    return replace(
        game,
        hand_no=hand_no,
        dealer=dealer,
        phase="draw",
        turn=_leader(game, dealer),
        turns_played=0,
        idle_turns=0,
        hands=hands,
        stock=tuple(deck),
        discards=(turned_up,),
        melds=(),
        melds_before_turn=0,
        result=None,
        events=(*game.events, events.Dealt(dealer, hand_no, turned_up)),
    )


def _leader(game: Game, dealer: Seat) -> Seat:
    winner = game.result.went_out if game.result and game.rules.leader == "winner" else None
    return game.next_in(dealer) if winner is None or game.out[winner] else winner


def _stocked(game: Game) -> Game:
    """With a card on the stock, and no events but the making of a new one."""
    if game.stock:
        return replace(game, events=())
    stock = shuffled(game.discards[:-1], game.seed, f"restock {game.hand_no} {game.turns_played}")
    return replace(game, stock=stock, discards=game.discards[-1:], events=(events.Restocked(),))


def _draw(game: Game) -> Game:
    game = _stocked(game)
    told = (*game.events, events.Drew(game.turn))
    return replace(_holding(game, game.stock[-1]), stock=game.stock[:-1], events=told)


def _take(game: Game) -> Game:
    card = game.discards[-1]
    told = (events.Took(game.turn, card),)
    return replace(_holding(game, card), discards=game.discards[:-1], undo_to=game, events=told)


def _holding(game: Game, card: Card) -> Game:
    hands = replaced(game.hands, game.turn, (*game.hands[game.turn], card))
    return replace(game, phase="play", hands=hands, drawn=card)


def _play(game: Game, seat: Seat, play: Play) -> Game:
    hand, melds = after_play(game.rules, view_of(game, seat), play)
    drawn = _take(game) if play.take else replace(game, events=())
    told: events.Event
    match play:
        case PutDown():
            told = events.Melded(seat, len(melds) - 1, play.cards)
        case LayOff():
            told = events.LaidOff(seat, play.meld, play.card)
        case Swap():
            told = events.Swapped(seat, play.meld, play.card)
    played = replace(
        drawn,
        hands=replaced(game.hands, seat, hand),
        melds=melds,
        undo_to=game,
        events=(*drawn.events, told),
    )
    return played if hand else end_hand(played, seat, by_play=True)


def _discard(game: Game, card: Card) -> Game:
    seat = game.turn
    hand = without(game.hands[seat], (card,))
    game = replace(
        game,
        hands=replaced(game.hands, seat, hand),
        discards=(*game.discards, card),
        idle_turns=0,
        events=(events.Discarded(seat, card),),
    )
    return _next_turn(game)


def _next_turn(game: Game) -> Game:
    seat = game.turn
    game = replace(game, turns_played=game.turns_played + 1, drawn=None, undo_to=None)
    if not game.hands[seat]:
        return end_hand(game, seat)
    if game.turns_played >= BLOCKED_AFTER_TURNS or sheet_turn.is_stuck(game):
        return end_hand(game, None)
    return replace(game, phase="draw", turn=game.next_in(seat), melds_before_turn=len(game.melds))


def _undo(game: Game) -> Game:
    before, seat = game.undo_to, game.turn
    assert before is not None
    if before.phase == "play" and len(before.hands[seat]) == len(game.hands[seat]):  # a swap
        (card,) = without((*before.hands[seat], JOKER), game.hands[seat])
        return replace(before, events=(events.Unswapped(seat, card),))
    returned = before.discards[-1] if before.phase == "draw" else None
    cards = without(
        (*before.hands[seat], returned) if returned else before.hands[seat], game.hands[seat]
    )
    if returned and cards:
        cards = without(cards, (returned,))
    return replace(before, events=(events.Undid(seat, cards, returned),))


def _answer(game: Game, seat: Seat, move: Ready | Reenter) -> Game:
    game = replace(
        game,
        offers=tuple(other for other in game.offers if other != seat),
        waiting=tuple(other for other in game.waiting if other != seat),
        events=(events.Declined(seat),) if move == Reenter(accept=False) else (),
    )
    if move == Reenter(accept=True):
        game = reentered(game, seat)
    if game.waiting:
        return game
    if len(game.seats_in) == 1:
        return won_by(game, game.seats_in[0])
    return _deal(game, game.next_in(game.dealer))
