"""What the plain client says about the lobby, the table and the scores."""

from collections.abc import Iterator

from loba_client.model.actions import Action
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.learn.retry import Retry
from loba_client.model.lobby.rule_words import rule_sentence
from loba_client.model.play.hand import in_order
from loba_client.model.session import written
from loba_client.model.session.listing import table_phrase
from loba_client.model.session.memory_aids import MemoryAids
from loba_client.model.session.narration import meld_letter
from loba_client.model.session.session import Session
from loba_client.model.session.settings import Order
from loba_client.model.session.tournament_status import TournamentStatus
from loba_client.model.table.wording import (
    hand_title,
    offer_phrase,
    presence,
    standing_of,
    table_facts,
    tie_phrases,
    winner_phrase,
)
from loba_client.texts import Phrase, Words
from loba_common.cards import Cards
from loba_common.legality import is_legal
from loba_common.moves import Discard, Draw, EndTurn, LayOff, Move, MoveTop, PutDown, Reenter, Swap
from loba_common.plays import swaps
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.sheet_turn import may_discard
from loba_common.view import View, view_of
from loba_protocol.lobby import TableRow
from loba_protocol.scorepads import PadInfo
from loba_protocol.tables import TableInfo

_RECALLED_DISCARDS = 10


def listed(row: TableRow) -> Phrase:
    return Phrase("plain.listed", table=table_phrase(row), names=row.players)


def lobby(session: Session) -> Iterator[Words]:
    yield Phrase("plain.lobby", names=list(session.listing.people))
    yield from map(listed, session.listing.tables.values())
    if session.tournament:
        yield tournament(session.tournament)
    yield Phrase("plain.lobby_help" if session.listing.tables else "plain.lobby_empty")


def tournament(status: TournamentStatus, *, offered: bool = True) -> Phrase:
    """In a game, signing up is offered only on the tournament's page."""
    key = "plain.sign_up" if status.may_sign_up and offered else "plain.tournament"
    return Phrase(key, headline=status.headline)


def waiting_room(session: Session, table: TableInfo) -> Iterator[Words]:
    yield Phrase("plain.seated", n=table.table, preset=table.preset, names=session.names)
    if table.rules.stake:
        yield rule_sentence("stake", table.rules.stake)
    if table.terms.hints:
        yield Phrase("terms.about_hints")
    if not table.hosted:
        yield Phrase("tournament.starts_itself")
        return
    if session.friends_address:
        yield Phrase("waiting.friends", address=session.friends_address)
    if session.is_host:
        yield Phrase("plain.host_help")
    else:
        yield Phrase("waiting.guest", name=session.names[table.host])


def felt(view: View) -> Iterator[Words]:
    for index, meld in enumerate(view.melds):
        yield Phrase("plain.meld", meld=meld_letter(index), cards=meld.cards)
    yield Phrase("plain.piles", n=view.stock, card=view.discard or "-")


def hand(rules: Rules, view: View, order: Order) -> Phrase:
    cards = in_order(rules, view.hand, order)
    return Phrase("plain.hand", cards=cards, n=hand_points(rules, cards))


def whole_table(table: TableInfo, view: View, aids: MemoryAids) -> Iterator[Words]:
    yield Phrase("plain.list", items=table_facts(table, view))
    yield from _players(table, view, aids.taken)
    yield from felt(view)
    if aids.under_the_top:
        yield Phrase("recall.before", cards=aids.under_the_top[:_RECALLED_DISCARDS])
    if view.result is None:
        yield Phrase("status.their_turn", name=table.players[view.turn].name)


def _players(table: TableInfo, view: View, taken: dict[int, Cards]) -> Iterator[Words]:
    for seat, player in enumerate(table.players):
        line = Phrase(
            "plain.player", name=player.name, n=view.counts[seat], total=view.scores[seat]
        )
        took = Phrase("recall.took", cards=taken[seat]) if taken.get(seat) else None
        tags = (standing_of(table.rules, view, seat), presence(player), took)
        yield Phrase("plain.list", items=[line, *filter(None, tags)])


def my_turn(rules: Rules, view: View, order: Order) -> Iterator[Words]:
    if view.phase == "draw":
        yield from felt(view)
    yield hand(rules, view, order)
    if rules.turn == "sheet":
        playing = "plain.sheet_play_on" if may_discard(view) else "plain.sheet_play"
        yield Phrase("plain.move_top" if view.phase == "draw" else playing)
    elif view.phase == "play":
        yield Phrase("plain.play")
    else:
        yield Phrase("plain.draw" if rules.take == "free" else "plain.draw_only")
    for swap in swaps(view.melds, view.hand):
        if is_legal(rules, view, swap):
            yield Phrase("plain.may_swap", card=swap.card, meld=meld_letter(swap.meld))


def house_commands(rules: Rules) -> Iterator[Words]:
    if rules.turn == "sheet":
        yield Phrase("plain.help_sheet")
    if rules.joker_swap == "yes":
        yield Phrase("plain.help_swap")


def result(table: TableInfo, view: View) -> Iterator[Words]:
    assert view.result
    if view.unscored:
        yield hand_title(view)
    for seat, player in enumerate(table.players):
        line = Phrase(
            "plain.result",
            name=player.name or Phrase("tag.you"),
            cards=view.result.hands[seat] or ("-",),
            n=view.result.points[seat],
            total=view.scores[seat],
        )
        yield Phrase(
            "plain.list", items=[line, *filter(None, [standing_of(table.rules, view, seat)])]
        )
    yield from tie_phrases(table.rules, view)


def how_to_go_on(table: TableInfo, view: View) -> Iterator[Words]:
    if view.seat in view.offers:
        yield offer_phrase(table.rules, view)
        yield Phrase("plain.offer")
    elif view.seat in view.waiting:
        yield Phrase("plain.ready")


def game_over(session: Session, view: View) -> Iterator[Words]:
    assert session.table
    yield winner_phrase(view, session.table.players)
    if session.table.hosted:
        yield Phrase("plain.over")


def menu(menu: Menu, items: list[Action]) -> Iterator[Words]:
    yield menu.about or menu.title
    for n, item in enumerate(items, 1):
        setting = Phrase("plain.row", name=item.label, cells=item.value)
        parts: list[Words] = [item.label if item.value is None else setting]
        if item.mark in ("clash", "changed"):
            parts.append(item.about if item.mark == "clash" else Phrase("form.is_changed"))
        yield Phrase("plain.option", n=n, option=parts)
        yield from (Phrase("plain.row", name=each.name, cells=each.about) for each in item.choices)
    yield Phrase("plain.number")


def page(page: Page) -> Iterator[Words]:
    for section in page.sections():
        yield from filter(None, [section.title])
        yield from section.sheet.in_words() if section.sheet else ()
        yield from section.chart.in_words if section.chart else ()
        yield from section.rows_in_words
        for name, *values in () if section.rows_in_words else section.rows:
            pairs = zip(section.columns, values, strict=True)
            cells = [Phrase("plain.cell", column=column, value=value) for column, value in pairs]
            yield Phrase("plain.row", name=name, cells=cells)
        yield from section.lines
    if page.tabs:
        yield Phrase("plain.tabs", names=[tab.name for tabs in page.tabs for tab in tabs])


def pad(info: PadInfo, *, own: bool) -> Iterator[Words]:
    pairs = zip(info.players, written.game_on(info).scores, strict=True)
    totals = [Phrase("overview.total", name=name, n=total) for name, total in pairs]
    yield Phrase("plain.listed", table=table_phrase(written.row_of(info)), names=totals)
    if own:
        yield from written.how_it_stands(info)
        yield Phrase("plain.pad_help")


def replay_step(replay: Replay, order: Order) -> Iterator[Words]:
    game = replay.game
    yield replay.status()[0]
    yield from (entry.words for entry in replay.story(1))
    yield from felt(view_of(game, None))
    for name, cards in zip(replay.names, replay.hands, strict=False):
        if cards is not None:
            yield Phrase("plain.holds", name=name, cards=in_order(game.rules, cards, order))


def retry(place: Retry, order: Order, *, first: bool) -> Iterator[Words]:
    if first:
        yield Phrase("review.retrying", n=place.view.hand_no)
        yield from (entry.words for entry in place.session.log)
        yield from _players(place.table, place.view, {})
    if place.view.phase == "play":
        yield from felt(place.view)
    yield from my_turn(place.table.rules, place.view, order)
    if first:
        yield from (place.task, Phrase("plain.retry_help"))


def command_for(move: Move) -> str:
    match move:
        case Draw():
            return "draw" if move.source == "stock" else "take"
        case PutDown():
            return f"{'take' if move.take else 'meld'} {' '.join(move.cards)}"
        case LayOff():
            return "take" if move.take else f"lay {move.card} on {meld_letter(move.meld)}"
        case Discard():
            return f"discard {move.card}"
        case Swap():
            return f"swap {move.card} on {meld_letter(move.meld)}"
        case MoveTop():
            return "flip" if move.to == "discard" else "bury"
        case EndTurn():
            return "pass"
        case Reenter():
            return "reenter yes"
    return "ready"
