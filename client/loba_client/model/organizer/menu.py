"""The organizer's menu: the room at a glance, and what can be done about it."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.page import open_book_menu
from loba_client.model.dialogs import Menu, Page, Question, Section
from loba_client.model.people import claims
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.model.tournament.controls import open_controls
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_protocol.basics import Error
from loba_protocol.cast import names_a_bot
from loba_protocol.club import GetStandings
from loba_protocol.messages import Message
from loba_protocol.organizer import (
    Announce,
    CloseTable,
    FreeName,
    Guest,
    LockDoor,
    LoggedAct,
    OrganizerRequest,
    Oversee,
    Overview,
    Pardon,
    Penalize,
    Penalized,
    Rename,
    ResetPin,
    TableReport,
)
from loba_protocol.text import checked_chat, checked_name

_ACTS = (
    *("announce", "close", "clear", "lock", "unlock", "free", "rename", "paid"),
    *("confirm", "deny", "reset_pin", "unpaid", "agreed", "corrected", "voided"),
    *("season_open", "season_name", "season_close", "thrown_away"),
    *("mute", "remove", "ban", "undo_mute", "undo_remove", "undo_ban"),
    *("tournament_open", "tournament_next", "tournament_hold", "tournament_time"),
    *("tournament_end", "tournament_sign_up", "tournament_withdraw"),
)
_STATUSES = ("waiting", "playing", "finished", "kept")


def organizer_actions(context: Context) -> Iterator[Action]:
    may = context.session.is_organizer and context.venue != "solo"
    yield action("organize", _looking(context, _main_menu), may)
    yield action("announce", partial(_ask_announcement, context), may)


def overview_heard(context: Context) -> None:
    """An overview has come. More keep coming only while the page of tables is open."""
    dialog = context.dialog
    if context.overseeing and not (isinstance(dialog, Page) and dialog.name == "overview"):
        context.overseeing = False
        context.session.outbox.send(Oversee())


def _looking(context: Context, then: Callable[[Context, Overview], None]) -> Callable[[], None]:
    """Each menu is made from a fresh look at the room."""
    return partial(context.session.outbox.ask, Oversee(), Overview, partial(then, context))


def _item(name: str, run: Callable[[], object], **data: object) -> Action:
    about = Phrase(f"organizer.{name}_about", **data, fallback="")
    return Action(name, run, Phrase(f"organizer.{name}", **data), about=about)


def _doing(context: Context, request: OrganizerRequest) -> Callable[[], None]:
    """Does it, and then says what was done."""

    def tell(context: Context, overview: Overview) -> None:
        context.advice = next(map(_act_phrase, overview.acts), None)

    return partial(context.session.outbox.send, request, _looking(context, tell))


def _main_menu(context: Context, overview: Overview) -> None:
    def items() -> Iterator[Action]:
        if waiting := len(context.session.claims):
            yield _item("claims", partial(claims.open_list, context), n=waiting)
        yield _item("tables", partial(_show_tables, context), n=len(overview.tables))
        yield _item("announce", partial(_ask_announcement, context))
        yield _item("tournament", partial(open_controls, context))
        if overview.absent or not all(guest.organizer for guest in overview.guests):
            yield _item("people", _looking(context, _people))
        if overview.penalized:
            yield _item("undo", _looking(context, _pardons))
        if overview.tables:
            yield _item("close", _looking(context, _tables_to_close))
        door = _doing(context, LockDoor(not overview.locked))
        yield _item("unlock" if overview.locked else "lock", door)
        yield _item("book", partial(open_book_menu, context))
        show_records = partial(_records, context, overview)
        records = partial(context.session.outbox.send, GetStandings(), show_records)
        yield _item(
            "look_alikes" if overview.look_alikes else "records",
            records,
            n=len(overview.look_alikes),
        )
        if overview.acts:
            yield _item("log", partial(_show_log, context, overview))

    listed = list(items())
    title = Phrase("organizer.title")
    context.open(Menu("organize", title, lambda: listed, numbered=True, basis=lambda: None))


def _ask_announcement(context: Context) -> None:
    def answer(text: str) -> None:
        if text.strip():
            context.session.outbox.send(Announce(checked_chat(text)))

    context.question = Question(Phrase("organizer.say"), answer)


def _show_tables(context: Context) -> None:
    tables: tuple[TableReport, ...] = ()

    def follow(message: Message) -> None:
        nonlocal tables
        tables = message.tables if isinstance(message, Overview) else tables

    def sections() -> Iterable[Section]:
        nothing = Section(Phrase("panel.tables"), [Phrase("lobby.none")])
        return [Section(_heading(table), list(_report(table))) for table in tables] or [nothing]

    def show(overview: Overview) -> None:
        follow(overview)
        context.overseeing = True
        context.open(Page("overview", Phrase("panel.tables"), sections, follow=follow))

    context.session.outbox.ask(Oversee(follow=True), Overview, show)


def _heading(table: TableReport) -> Phrase:
    status = table.status if table.status in _STATUSES else "playing"
    return Phrase(f"overview.{status}", table=table.table, n=table.hand_no)


def _report(table: TableReport) -> Iterator[Words]:
    pairs = zip(table.players, table.totals, strict=False)
    totals = [Phrase("overview.total", name=name, n=total) for name, total in pairs]
    key = "overview.staked" if table.stake else "overview.players"
    yield Phrase(key, names=totals or table.players, n=table.stake)
    if table.awaited:
        minutes, seconds = divmod(table.seconds, 60)
        yield Phrase("overview.awaited", names=table.awaited, time=f"{minutes}:{seconds:02}")


def _tables_to_close(context: Context, overview: Overview) -> None:
    def ask(table: TableReport) -> None:
        def way(name: str, *, settle: bool) -> Action:
            return _item(name, _doing(context, CloseTable(table.table, settle)), n=table.table)

        under_way = table.status in ("playing", "kept")
        ways = [
            confirmed(context, way("settle", settle=True)),
            confirmed(context, way("clear", settle=False)),
        ]
        about = Phrase("overview.players", names=table.players)
        choose(context, _heading(table), ways if under_way else [way("shut", settle=True)], about)

    items = (
        Action(
            str(t.table),
            partial(ask, t),
            Phrase("overview.row", table=_heading(t), names=t.players),
        )
        for t in overview.tables
    )
    choose(context, Phrase("organizer.which_table"), items)


def _people(context: Context, overview: Overview) -> None:
    def label(guest: Guest) -> Words:
        where = "overview.at_table" if guest.address else "overview.away_from"
        return guest.name if guest.table is None else Phrase(where, name=guest.name, n=guest.table)

    def ask(guest: Guest) -> None:
        about = Phrase("overview.address", address=guest.address) if guest.address else ""
        choose(context, guest.name, _about_a_guest(context, guest, overview), about)

    guests = sorted(overview.guests, key=lambda guest: guest.name.casefold())
    items = [Action(g.name, partial(ask, g), label(g)) for g in guests if not g.organizer]
    absent = sorted(set(overview.absent) - {guest.name for guest in guests}, key=str.casefold)
    away = [Action(name, partial(ask, Guest(name, None, "", True, False)), name) for name in absent]
    if away:
        items.append(_item("absent", partial(choose, context, Phrase("organizer.who"), away)))
    choose(context, Phrase("organizer.who"), items)


def _about_a_guest(context: Context, guest: Guest, overview: Overview) -> Iterator[Action]:
    def item(what: str, request: OrganizerRequest) -> Action:
        return _item(what, _doing(context, request), who=name, n=guest.table or 0)

    name = guest.name
    if Penalized(name, "mute") in overview.penalized:
        yield item("undo_mute", Pardon(name, "mute"))
    else:
        yield item("mute", Penalize(name, "mute"))
    if guest.table is not None:
        yield confirmed(context, item("remove", Penalize(name, "remove")))
    if not guest.shared:
        yield confirmed(context, item("ban_address", Penalize(name, "ban", address=True)))
    yield confirmed(context, item("ban", Penalize(name, "ban")))
    yield confirmed(context, item("reset_pin", ResetPin(name)))
    yield confirmed(context, item("free", FreeName(name)))


def _pardons(context: Context, overview: Overview) -> None:
    items = (
        _item(
            f"undo_{each.penalty}",
            _doing(context, Pardon(each.name, each.penalty)),
            who=each.name,
        )
        for each in overview.penalized
    )
    choose(context, Phrase("organizer.undo_title"), items)


def _records(context: Context, overview: Overview) -> None:
    def ask(name: str) -> None:
        why = [Phrase("organizer.records_about")]
        label = Phrase("organizer.new_name", who=name)
        context.question = Question(label, partial(_rename, context, name), why)

    names = sorted((row.name for row in context.session.standings.all_time), key=str.casefold)
    items = [_merging(context, later, earlier) for earlier, later in overview.look_alikes]
    items += (Action(name, partial(ask, name), name) for name in names if not names_a_bot(name))
    if items:
        choose(context, Phrase("organizer.whose"), items)
    else:
        context.advice = Phrase("history.none")


def _merging(context: Context, name: str, to: str) -> Action:
    merge = _doing(context, Rename(name, to, merge=True))
    return confirmed(context, _item("merge", merge, who=name, to=to))


def _rename(context: Context, name: str, typed: str) -> None:
    def refused(error: Error) -> None:
        if error.reason != "record_exists":
            context.notice = refusal_phrase(error)
            return
        _merging(context, name, str(error.data.get("name", to))).run()

    def done() -> None:
        context.advice = Phrase("act.rename", subject=name, detail=to)

    if typed.strip():
        to = checked_name(typed)
        context.session.outbox.send(Rename(name, to), done, refused)


def _show_log(context: Context, overview: Overview) -> None:
    def line(act: LoggedAct) -> Phrase:
        when = time.strftime("%m-%d %H:%M", time.localtime(act.at))
        return Phrase("act.line", when=when, name=act.by, act=_act_phrase(act))

    section = Section(Phrase("organizer.latest"), list(map(line, overview.acts)))
    context.open(Page("acts", Phrase("organizer.log"), lambda: [section]))


def _act_phrase(act: LoggedAct) -> Phrase:
    if act.act not in _ACTS:
        return Phrase("act.other", act=act.act, subject=act.subject)
    key = "act.ban_address" if act.act == "ban" and act.detail else f"act.{act.act}"
    return Phrase(key, subject=act.subject, detail=act.detail)
