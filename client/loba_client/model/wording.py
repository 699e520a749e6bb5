"""Phrases about rules, tables and results, for every front end."""

import time
from collections.abc import Iterator, Sequence

from msgspec import structs

from loba_client.model.narration import meld_letter
from loba_client.model.play_options import PlayOption
from loba_client.texts import Phrase, Words
from loba_common.rules import Rules
from loba_common.scoring import is_full_length, reentry_total
from loba_common.table_moves import lowest_in
from loba_common.view import View
from loba_protocol.cast import CAST
from loba_protocol.club import Debt, GameRow, Standings
from loba_protocol.lobby import TableRow
from loba_protocol.tables import Player, TableInfo
from loba_protocol.text import BOT_NAMES

_MEAN_NONE_AT_ZERO = ("max_hands", "stake", "turn_seconds", "max_reentries", "pierna_jokers")
_USUAL = Rules()
_RARE = (
    *("turn", "ending", "joker_swap", "last_discard"),
    *("pierna_jokers", "jokers_touch", "leader", "joker_upcard"),
)


def rule_sentence(option: str, value: int | str, bonus: int = _USUAL.bonus_points) -> Phrase:
    if isinstance(value, str):
        return Phrase(f"rule.{option}_{value}", n=bonus)
    if value == 0 and option in _MEAN_NONE_AT_ZERO:
        return Phrase(f"rule.{option}_none")
    return Phrase(f"rule.{option}", n=value)


def value_words(option: str, value: int | str) -> Words:
    if value == 0 and option in _MEAN_NONE_AT_ZERO:
        return Phrase("value.endless" if option == "max_hands" else "value.none")
    return Phrase(f"value.{value}") if isinstance(value, str) else str(value)


def rule_sentences(table: TableInfo) -> Iterator[Phrase]:
    rules = table.rules
    values = _worth_telling(rules)
    values |= {"hints": "on" if table.hints else "off", "turn_seconds": table.turn_seconds}
    if not table.memory_aids:
        values["memory_aids"] = "off"
    yield from (
        rule_sentence(option, value, rules.bonus_points) for option, value in values.items()
    )


def _worth_telling(rules: Rules) -> dict[str, int | str]:
    """Rare house rules come early where they hold, and are left out where they do not."""
    values: dict[str, int | str] = structs.asdict(rules)
    idle = {"bonus_points", *(o for o in _RARE if values[o] == getattr(_USUAL, o))}
    if rules.turn == "sheet":
        idle.add("take")
    if rules.ending == "first_out" and not rules.max_hands:
        idle.add("max_hands")
    unstaked = rules.reentry == "staked" and not rules.stake
    if unstaked or not rules.max_reentries or rules.ending == "first_out":
        idle |= {"reentry", "reentry_score"}
        values["max_reentries"] = 0
    order = ("turn", "max_hands", "ending", "limit", *_RARE, "stake", "take", *values)
    return {option: values[option] for option in order if option not in idle}


def how_to_play(rules: Rules = _USUAL) -> list[Phrase]:
    turn = Phrase("how.turn_sheet" if rules.turn == "sheet" else "how.turn")
    pierna = Phrase("how.pierna_joker" if rules.pierna_jokers else "how.pierna")
    rest = (Phrase(f"how.{topic}") for topic in ("escalera", "lay_off", "scoring"))
    return [Phrase("how.aim"), turn, pierna, *rest]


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
    if player.level and player.name in (*BOT_NAMES, *CAST):  # the name already says "bot"
        return Phrase(f"level.{player.level}")
    if player.stand_in or (player.bot and player.name not in BOT_NAMES):
        return Phrase("tag.bot")
    return None if player.connected else Phrase("tag.away")


def play_phrase(option: PlayOption) -> Phrase:
    if option.onto is None:
        return Phrase(f"play.{option.kind}", cards=option.result)
    letter = meld_letter(option.onto)
    key = "play.swap" if option.swaps else "play.lay_off"
    return Phrase(key, cards=option.cards, meld=letter, result=option.result)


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


def names_a_bot(name: str) -> bool:
    return name in BOT_NAMES or name in CAST


def stop_phrase(view: View, names: list[str]) -> Phrase:
    """What would come of stopping now."""
    if view.hand_no == 1 and view.result is None:
        return Phrase("stop.would_not_count")
    leaders = [names[seat] for seat in lowest_in(view.scores, view.out)]
    return Phrase("stop.would_share" if leaders[1:] else "stop.would_win", names=leaders)


def winner_phrase(view: View, players: Sequence[Player]) -> Phrase:
    names = [player.name for player in players]
    if not view.sharing and players[view.winner or 0].removed:
        return Phrase("score.stand_in_wins", name=names[view.winner or 0])
    if view.sharing:
        key = "score.shared_pot" if view.pot else "score.shared"
        return Phrase(key, names=[names[seat] for seat in view.winners], n=view.pot)
    who = "you" if view.winner == view.seat else "they"
    key = f"score.{who}_win_pot" if view.pot else f"score.{who}_win"
    return Phrase(key, name=names[view.winner or 0], n=view.pot)


def debt_phrases(standings: Standings) -> list[Words]:
    return [*map(debt_phrase, standings.debts), *map(dated_debt_phrase, standings.earlier_debts)]


def debt_phrase(debt: Debt) -> Phrase:
    return Phrase("standings.debt", payer=debt.payer, payee=debt.payee, n=debt.chips)


def dated_debt_phrase(debt: Debt) -> Phrase:
    when = time.strftime("%Y-%m-%d", time.localtime(debt.since))
    return Phrase("debts.dated", debt=debt_phrase(debt), when=when)


def game_phrase(row: GameRow) -> Phrase:
    return Phrase(
        "history.row",
        game=row.game,
        when=time.strftime("%Y-%m-%d %H:%M", time.localtime(row.ended)),
        winner=row.winner,
        names=[name for name in row.players if name not in row.winner.split(", ")],
        n=row.hands,
    )


def is_open(row: TableRow) -> bool:
    return row.status == "waiting" and len(row.players) < row.seats


def table_phrase(row: TableRow) -> Phrase:
    key = f"lobby.row_{'open' if is_open(row) else 'kept' if row.kept else row.status}"
    return Phrase(
        key,
        table=row.table,
        preset=row.preset,
        n=row.seats - len(row.players),
        fallback=str(row.table),
    )
