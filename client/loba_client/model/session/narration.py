"""Put what happened at a table into phrases for the log."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from string import ascii_lowercase
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from loba_client.texts import Phrase, Words
from loba_common import events as ev
from loba_common.cards import Card
from loba_common.view import View
from loba_protocol.basics import Notice
from loba_protocol.limits import CHAT_CHARS
from loba_protocol.lobby import Chat
from loba_protocol.reactions import REACTIONS
from loba_protocol.tables import Player, TableInfo

OF_THE_BOOK = (
    *("paid", "unpaid", "result", "result_chips"),
    *("written", "agreed", "corrected", "voided"),
)
_NOTICES = (
    *OF_THE_BOOK,
    *("announcement", "table_closed", "muted", "unmuted", "renamed", "readmitted"),
    *("stakes_back", "called_off", "plays_on", "proposal_lapsed"),
    *("resumed", "seat_denied", "seat_gone", "disk_stalled", "disk_back"),
    *("confirmed", "claim_denied", "seat_refused", "pin_reset"),
    *("thrown_away", "hint_used", "kept_for_tournament"),
)
_ALARMS = ("new_device", "pin_locked")
_PLAYS = (ev.Melded, ev.LaidOff, ev.Swapped)
_STEPS = (*_PLAYS, ev.Drew, ev.Took, ev.Discarded, ev.Flipped, ev.Buried, ev.EndedTurn)


class Entry(Struct, frozen=True):
    words: Words
    kind: Literal["move", "news", "chat", "notice", "alarm"] = "news"
    speaker: str = ""


def meld_letter(index: int) -> str:
    return ascii_lowercase[index % len(ascii_lowercase)]


def told(event: ev.Event, names: Sequence[str], me: int | None, drawn: Card | None) -> Entry:
    """`drawn` is the card that the event's seat drew, where we may know it."""
    kind = str(event.__struct_config__.tag)
    data = asdict(event)
    match event:
        case ev.Drew() if drawn:
            kind, data["card"] = "drew_card", drawn
        case ev.LaidOff() | ev.Swapped():
            data["meld"] = meld_letter(event.meld)
        case ev.Undid():
            returned = (event.returned,) if event.returned else ()
            data = {"seat": event.seat, "cards": event.cards + returned}
        case ev.WentOut(bonus=True):
            kind = "went_out_bonus"
        case ev.Restocked() | ev.Blocked() | ev.Stopped():
            return Entry(Phrase(f"news.{kind}"), "move")
    seat = data.pop("seat")
    section = "you" if seat == me else "they"
    words = Phrase(f"{section}.{kind}", name=names[seat], **data)
    if isinstance(event, _STEPS):
        words = Phrase(f"{section}.turn", name=names[seat], steps=[words])
    return Entry(words, "move")


def by_turns(newest_first: Iterable[Entry]) -> Iterator[tuple[Entry, int]]:
    """The steps of each turn in one sentence, with the number of entries that it stands for."""

    def mover(entry: Entry) -> object:
        words = entry.words
        return (
            words.data["name"] if isinstance(words, Phrase) and "steps" in words.data else object()
        )

    for _, group in groupby(newest_first, mover):
        entries = tuple(group)
        yield _joined(entries) if entries[1:] else entries[0], len(entries)


def last_turns(newest_first: Iterable[Entry], most: int) -> list[Entry]:
    """The newest first, too."""
    return [entry for entry, _ in islice(by_turns(newest_first), most)]


@lru_cache(maxsize=1024)
def _joined(newest_first: tuple[Entry, ...]) -> Entry:
    """The same entry each time, so that its drawing can be remembered."""
    turn: list[Any] = [each.words for each in reversed(newest_first)]
    steps = [step for each in turn for step in each.data["steps"]]
    return Entry(Phrase(turn[0].key, name=turn[0].data["name"], steps=steps), "move")


def in_brief(own: Sequence[ev.Event]) -> list[Phrase]:
    """A player's turn, in the two things that matter most."""
    played = sum(len(getattr(each, "cards", " ")) for each in own if isinstance(each, _PLAYS))
    played -= sum(len(each.cards) for each in own if isinstance(each, ev.Undid))
    steps = [
        Phrase(f"they.{each.__struct_config__.tag}", **asdict(each))
        for each in own
        if isinstance(each, _STEPS) and not isinstance(each, _PLAYS)
    ]
    if played > 0:
        return [Phrase("they.played", n=played), *steps[-1:] * isinstance(own[-1], ev.TurnEnd)]
    return steps[-2:]


def on_last_card(view: View) -> set[int]:
    seats = (seat for seat, count in enumerate(view.counts) if count == 1 and not view.result)
    return {seat for seat in seats if seat != view.turn or view.phase == "draw"}


def said(line: Chat) -> Entry:
    words = Phrase(f"reaction.{line.reaction}") if line.reaction in REACTIONS else None
    return Entry(words or line.text[:CHAT_CHARS], "chat", line.name)


def noticed(notice: Notice) -> Entry | None:
    """None for a kind that only a later release knows."""
    if notice.kind not in _NOTICES + _ALARMS:
        return None
    words = Phrase(f"notice.{notice.kind}", **notice.data | {"fallback": "…"})
    return Entry(words, "alarm" if notice.kind in _ALARMS else "notice")


def with_new_name(table: TableInfo, name: str, to: str) -> TableInfo:
    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(to if each == name else each for each in names)

    players = tuple(replace(p, name=to) if p.name == name else p for p in table.players)
    return replace(
        table, players=players, watchers=renamed(table.watchers), removed=renamed(table.removed)
    )


def comings_and_goings(before: TableInfo, after: TableInfo, view: View | None) -> Iterator[Phrase]:
    removed = [name for name in after.removed if name not in before.removed]
    yield from (Phrase("news.removed", name=name) for name in removed)
    earlier = {player.name: player for player in before.players}
    under_way = after.game is not None and after.game == before.game
    for seat, player in enumerate(after.players):
        was = earlier.pop(player.name, None)
        if was is None and under_way:
            for other in before.players[seat : seat + 1]:  # a new seat has its own event
                earlier.pop(other.name, None)
                yield Phrase("news.substituted", name=player.name, whose=other.name)
        elif (change := _change(was, player)) and player.name not in removed:
            done = view is not None and (view.winner is not None or any(view.out[seat : seat + 1]))
            change = "left" if change == "replaced" and done else change
            yield Phrase(f"news.{change}", name=player.name)
    yield from (Phrase("news.left", name=name) for name in earlier if name not in removed)
    for ask in after.asks:
        if ask.accepted and ask not in before.asks:
            yield Phrase("news.will_play", name=ask.name)
    for name in after.watchers:
        if name not in before.watchers:
            yield Phrase("news.watching", name=name)
    host = after.players[after.host].name
    if host != before.players[before.host].name:
        yield Phrase("news.host", name=host)


def _change(before: Player | None, after: Player) -> str | None:
    if before is None:
        return "joined"
    if after.bot != before.bot:
        return "replaced" if after.bot else "back"
    if after.connected != before.connected:
        return "back" if after.connected else "away"
    if after.stand_in != before.stand_in and (after.stand_in or after.connected):
        return "stand_in" if after.stand_in else "back"
    return None


def last_round(events: Sequence[ev.Event], players: int) -> Sequence[ev.Event]:
    """What has happened since the player on turn last ended a turn."""
    turns = 0
    for at in reversed(range(len(events))):
        turns += isinstance(events[at], ev.TurnEnd)
        if turns >= players:
            return events[at + 1 :]
    return events


def fresh_cards(events: Sequence[ev.Event], players: int) -> set[tuple[int, Card]]:
    """The cards that reached each meld within the last round of turns."""
    fresh: set[tuple[int, Card]] = set()
    for event in last_round(events, players):
        if isinstance(event, ev.Melded):
            fresh.update((event.meld, card) for card in event.cards)
        elif isinstance(event, ev.LaidOff | ev.Swapped):
            fresh.add((event.meld, event.card))
    return fresh
