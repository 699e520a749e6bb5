"""Leaving a table, or the program, and what is asked first."""

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.model.table import stopping
from loba_client.texts import Phrase
from loba_protocol.cast import names_a_bot
from loba_protocol.lobby import Leave


def ways_out(context: Context) -> Menu:
    session = context.session
    may_leave = session.table and context.venue != "tutorial" and not session.trouble
    return _are_you_sure(context, *([_leaving(context)] if may_leave else []), _quitting(context))


def leave_if_sure(context: Context) -> None:
    leaving = _leaving(context)
    if _in_a_game(context):
        context.open(_are_you_sure(context, leaving))
    else:
        leaving.run()


def quit_if_sure(context: Context) -> None:
    if context.venue == "hosting":
        context.open(_are_you_sure(context, _quitting(context)))
    else:
        context.quit()


def _are_you_sure(context: Context, *ways: Action) -> Menu:
    items = [Action("stay", lambda: None, Phrase("leave.stay")), *ways]
    if ways[0].name != "quit" and context.venue != "solo":
        stops = (each for each in stopping.actions(context) if each.name == "stop")
        items += (each._replace(label=Phrase("leave.stop")) for each in stops)
    stops_server = context.venue == "hosting" and ways[-1].name == "quit"
    about = Phrase("leave.host_warning" if stops_server else "leave.question")
    return Menu("leaving", Phrase("leave.title"), lambda: items, about)


def _in_a_game(context: Context) -> bool:
    table = context.session.table
    if table is None or table.you is None:
        return False
    playing = table.status == "playing" or (table.status == "waiting" and not table.hosted)
    return playing and context.venue != "tutorial" and not table.kept


def _leaving(context: Context) -> Action:
    table, leave = context.session.table, context.sender(Leave())
    if table is None or not _in_a_game(context):
        return Action("leave", leave, Phrase("leave.table"))
    if not table.hosted:
        out = (view := context.session.view) and view.out[table.you or 0]
        return Action(
            "leave" if out else "abandon",
            leave,
            Phrase("leave.table" if out else "tournament.walk_out"),
        )
    view = context.session.view
    if view and view.out[table.you or 0] and view.seat not in view.offers:
        return Action("leave", leave, Phrase("leave.out"))
    me, others = table.players[table.you or 0], [p for p in table.players if not p.bot][1:]
    # Unless somebody who is away or was removed is still in it, a game ends with its last person.
    seats = zip(table.players, view.out if view else (), strict=False)
    heirs = [p for p, out in seats if p.bot and not (out or p.gave_up or names_a_bot(p.name))]
    if not (others or heirs or me.owner):
        if view and view.pot and (view.hand_no > 1 or view.result):
            return Action("abandon", leave, Phrase("leave.settle"))
        return Action("abandon", leave, Phrase("leave.abandon"))
    if me.owner:
        return Action("leave", leave, Phrase("leave.seat"))
    key = "leave.give_up_staked" if table.rules.stake else "leave.give_up"
    return Action("leave", leave, Phrase(key))


def _quitting(context: Context) -> Action:
    kind = "host" if context.venue == "hosting" else "keep" if _in_a_game(context) else "quit"
    return Action("quit", context.quit, Phrase(f"leave.{kind}"))
