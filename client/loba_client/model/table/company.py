"""Being among people at a table: emblems, reactions, and asking for a rematch."""

from collections.abc import Iterator
from functools import partial
from zlib import crc32

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_protocol.cast import names_a_bot
from loba_protocol.lobby import Say
from loba_protocol.people import SetEmblem
from loba_protocol.reactions import EMBLEMS, REACTIONS
from loba_protocol.tables import AskRematch, Player, Rematch, Start, TableInfo


def has_company(table: TableInfo) -> bool:
    return sum(not player.bot for player in table.players) + len(table.watchers) > 1


def emblem_of(player: Player) -> str:
    """Empty for a person who has chosen none."""
    if names_a_bot(player.name):
        return EMBLEMS[crc32(player.name.encode()) % len(EMBLEMS)]
    return player.emblem if player.emblem in EMBLEMS else ""


def emblem_action(context: Context) -> Action:
    items = [Action(e, context.sender(SetEmblem(e)), Phrase(f"emblem.{e}")) for e in EMBLEMS]
    items.append(Action("none", context.sender(SetEmblem("")), Phrase("emblem.none")))
    menu = Menu("emblem", Phrase("emblem.title"), lambda: items, numbered=True)
    return action("emblem", partial(context.open, menu), context.session.profile)


def reactions(context: Context, table: TableInfo) -> Iterator[Action]:
    if not has_company(table):
        return
    items = [
        Action(kind, context.sender(Say(text, kind)), Phrase(f"reaction.{kind}"))
        for kind, text in REACTIONS.items()
    ]
    menu = Menu("react", Phrase("reaction.title"), lambda: items, numbered=True)
    yield action("react", partial(context.open, menu))
    yield from (each._replace(name=f"react:{each.name}") for each in items)


def rematch_action(context: Context, table: TableInfo, *, over: bool) -> Action:
    """The host calls it, and any other player asks for it."""
    session, send = context.session, context.session.outbox.send
    if not session.is_host and table.hosted and table.you is not None:
        may = over and session.name not in table.want_rematch
        return action("rematch", context.sender(AskRematch()), may, "ask_rematch")

    def call() -> None:
        if has_company(table):
            send(Rematch())
            return
        send(Rematch(), lambda: send(Start(), lambda: setattr(context, "sitting_down", False)))
        context.sitting_down = True

    return action("rematch", call, over and session.is_host)


def rematch_status(table: TableInfo) -> list[Words]:
    names, host = table.want_rematch, table.players[table.host].name
    asked: list[Words] = [Phrase("score.want_rematch", names=names, n=len(names))] if names else []
    return asked if table.you == table.host else [*asked, Phrase("score.rematch_by", name=host)]
