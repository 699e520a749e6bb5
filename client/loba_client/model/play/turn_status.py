"""What is happening in a hand, and what the player can do about it."""

from collections import Counter

from loba_client.model.play.play_options import play_phrase
from loba_client.model.play.selection import Selection
from loba_client.model.play.sheet_turn import sheet_status
from loba_client.model.session.context import Context
from loba_client.model.table.prompts import pending
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_common.cards import without
from loba_common.melds import MIN_MELD
from loba_common.moves import Discard, Draw, LayOff, Move, PutDown, cards_of
from loba_common.view import View
from loba_protocol.tables import TableInfo


def turn_status(context: Context, table: TableInfo, selection: Selection) -> list[Words]:
    if not selection.view.my_turn:
        return pending(context.session) or _about_others(table, selection.view)
    if context.lesson and context.lesson.move:
        return [_instruction(context.lesson.move, selection)]
    return [Phrase("status.your_turn"), *_about_my_turn(selection)]


def _about_others(table: TableInfo, view: View) -> list[Words]:
    player = table.players[view.turn]
    lines: list[Words] = []
    if view.seat is None or view.out[view.seat]:
        lines.append(Phrase("status.watching" if view.seat is None else "status.out"))
    if player.connected or player.stand_in:
        return [*lines, Phrase("status.their_turn", name=player.name)]
    key = "status.away_host" if table.you == table.host else "status.away"
    return [*lines, Phrase(key, name=player.name)]


def _about_my_turn(selection: Selection) -> list[Words]:
    view = selection.view
    if possible := selection.possible():
        if len(possible) > 1:
            return [Phrase("status.several", cards=selection.cards)]
        return [play_phrase(possible[0]), Phrase("status.enter")]
    drawing = view.phase == "draw" and not selection.taking
    if len(selection.cards) >= MIN_MELD and not drawing and selection.why_impossible:
        return [refusal_phrase(selection.why_impossible)]
    if selection.rules.turn == "sheet" and (words := sheet_status(selection)):
        return [words]
    if drawing:
        if selection.rules.take == "free":
            return [Phrase("status.draw_or_take", card=view.discard or "")]
        key = "status.draw_or_play" if selection.suggestions else "status.draw"
        return [Phrase(key, card=view.discard or "")]
    if selection.taking:
        return [Phrase("status.taking", card=view.discard or "")]
    if selection.may_discard():
        return [Phrase("status.discard", card=selection.discard().card)]
    if selection.cards:
        return [Phrase("status.choose_more")]
    return [Phrase("status.can_play" if selection.suggestions else "status.must_discard")]


def _instruction(move: Move, selection: Selection) -> Phrase:
    chosen = selection.cards
    if isinstance(move, PutDown) and move.take and not selection.taking:
        return Phrase("do.take")
    if isinstance(move, Draw):
        return Phrase("do.stock" if move.source == "stock" else "do.take")
    assert isinstance(move, PutDown | LayOff | Discard)
    cards = (move.card,) if isinstance(move, Discard) else cards_of(move)
    if sorted(chosen) == sorted(cards):
        return Phrase("do.now_discard" if isinstance(move, Discard) else "do.now_play", cards=cards)
    if Counter(chosen) - Counter(cards):
        return Phrase("do.clear")
    return Phrase("do.choose", cards=without(cards, chosen))
