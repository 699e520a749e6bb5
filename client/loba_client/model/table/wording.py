"""Phrases about a table, its players and its result, for every front end."""

from collections.abc import Sequence

from loba_client.texts import Phrase
from loba_common.rules import Rules
from loba_common.scoring import is_full_length, reentry_total
from loba_common.table_moves import lowest_in
from loba_common.view import View
from loba_protocol.cast import names_a_bot
from loba_protocol.tables import Player, TableInfo
from loba_protocol.text import BOT_NAMES


def table_facts(table: TableInfo, view: View | None) -> list[Phrase]:
    rules = table.rules
    facts = [Phrase("fact.table", n=table.table)]
    if view:
        key = "fact.hand_of" if rules.max_hands else "fact.hand"
        before = view.sheet[-2].totals if view.sheet[1:] else view.scores
        tied = view.hand_no > 1 and is_full_length(rules, view.hand_no - 1, before)
        key = "fact.tie_break" if tied else key
        key = "fact.last_hand" if table.last_hand else key
        facts += [Phrase(key, n=view.hand_no, of=rules.max_hands)]
        facts += [Phrase("fact.limit", n=rules.limit)]
        facts += [Phrase("fact.pot", n=view.pot)] if view.pot else []
    return facts + ([Phrase("fact.hints")] if table.hints else [])


def presence(player: Player) -> Phrase | None:
    if player.level and names_a_bot(player.name):  # the name already says "bot"
        return Phrase(f"level.{player.level}")
    if player.stand_in or (player.bot and player.name not in BOT_NAMES):
        return Phrase("tag.bot")
    return None if player.connected else Phrase("tag.away")


def offer_phrase(rules: Rules, view: View) -> Phrase:
    total = reentry_total(rules, view.scores, view.out)
    return Phrase("score.offer" if rules.stake else "score.offer_free", total=total, n=rules.stake)


def tie_phrases(rules: Rules, view: View) -> list[Phrase]:
    """Why there is another hand after the last one."""
    tied = view.winner is None and is_full_length(rules, view.hand_no, view.scores)
    return [Phrase("score.tie")] if tied else []


def standing_of(rules: Rules, view: View, seat: int) -> Phrase | None:
    """Out, or close enough to the limit that one bad hand could do it."""
    if view.out[seat]:
        return Phrase("tag.out")
    near = view.scores[seat] >= rules.limit * 3 // 4
    return Phrase("tag.near", n=rules.limit) if near and view.winner is None else None


def hand_title(view: View) -> Phrase:
    """Over the result of a hand."""
    if view.unscored:
        return Phrase("score.unscored", n=view.hand_no)
    blocked = view.result is not None and view.result.went_out is None
    return Phrase("score.blocked" if blocked else "score.title", n=view.hand_no)


def stop_phrase(view: View, table: TableInfo) -> Phrase:
    """What would come of stopping now, and what it would cost this player."""
    if view.hand_no == 1 and view.result is None:
        return Phrase("stop.would_not_count")
    seats = [table.players[seat] for seat in lowest_in(view.scores, view.out)]
    leaders = [Phrase("stop.a_bot") if each.gave_up else each.owner or each.name for each in seats]
    outcome = Phrase("stop.would_share" if leaders[1:] else "stop.would_win", names=leaders)
    if not view.pot or view.seat is None:
        return outcome
    chips = 0 if (me := table.players[view.seat]).owner else me.chips
    key = "stop.would_get" if chips > 0 else "stop.would_owe" if chips else "stop.would_be_even"
    return Phrase("hint.joined", first=outcome, then=Phrase(key, n=abs(chips)))


def winner_phrase(view: View, players: Sequence[Player]) -> Phrase:
    names = [player.owner or player.name for player in players]
    if not view.sharing and players[view.winner or 0].gave_up:
        return Phrase("score.stand_in_wins", name=names[view.winner or 0])
    if view.sharing:
        key = "score.shared_pot" if view.pot else "score.shared"
        return Phrase(key, names=[names[seat] for seat in view.winners], n=view.pot)
    who = "you" if view.winner == view.seat and not players[view.winner or 0].owner else "they"
    key = f"score.{who}_win_pot" if view.pot else f"score.{who}_win"
    return Phrase(key, name=names[view.winner or 0], n=view.pot)
