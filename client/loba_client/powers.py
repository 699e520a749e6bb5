"""What a player can do about the seats at their table."""

from collections.abc import Iterator

from loba_client.texts import Phrase
from loba_common.view import View
from loba_protocol import requests as rq
from loba_protocol.messages import TableInfo


def powers(table: TableInfo, view: View | None) -> Iterator[tuple[Phrase, rq.Request]]:
    hosting = table.you == table.host
    others = [each for each in enumerate(table.players) if table.you not in (None, each[0])]
    for seat, player in others:
        if view and view.winner is None and not (player.bot or player.stand_in):
            awaited = seat in view.waiting if view.result else seat == view.turn
            if awaited or (hosting and not player.connected):
                yield Phrase("host.stand_in", name=player.name), rq.StandIn(seat)
        for name in table.watchers if hosting and not player.connected else ():
            yield Phrase("host.give", name=player.name, to=name), rq.GiveSeat(seat, name)
    for seat, player in others:
        if hosting and (table.status == "waiting" or not player.bot):
            yield Phrase("host.remove", name=player.name), rq.Remove(seat)


def leaving(table: TableInfo) -> Phrase:
    """What going to the lobby would come to. A game ends with its last person."""
    if table.you is None or table.status != "playing":
        return Phrase("leave.table")
    alone = sum(not player.bot for player in table.players) == 1
    return Phrase("leave.abandon" if alone else "leave.seat")
