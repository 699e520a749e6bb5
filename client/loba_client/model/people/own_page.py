"""The player's own page: their name, their PIN and their devices."""

import time
from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu, Question
from loba_client.model.lobby.devices import ask_for_move_code
from loba_client.model.people.pins import choose_pin, try_pin
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.texts import Phrase, refusal_phrase
from loba_protocol.basics import Error
from loba_protocol.people import ClaimName, DeviceRow, Profile, SetName, SignOut
from loba_protocol.text import checked_name

_PIN_LABELS = {"none": "own.pin_none", "set": "own.pin_set", "locked": "own.pin_locked"}


def own_page_action(context: Context) -> Action:
    among_people = context.session.profile and context.venue in ("visiting", "hosting")
    return action("profile", partial(_open, context), among_people)


def claim_made(context: Context, profile: Profile) -> None:
    """Say how it will be settled, and ask for the PIN if that can do it."""
    assert profile.claim
    if not profile.outside:
        context.session.note(Entry(Phrase("claim.meanwhile", name=profile.name), "alarm"))
    at_a_table = context.session.welcome and context.session.welcome.table
    if profile.claim.pin == "set" and not at_a_table:
        try_pin(context, profile.claim)


def _open(context: Context) -> None:
    if profile := context.session.profile:
        items, claim = list(_items(context, profile)), profile.claim
        about = Phrase("claim.pending", name=claim.name) if claim else ""
        basis = partial(getattr, context.session, "profile")
        context.open(
            Menu("profile", profile.name, lambda: items, about, numbered=True, basis=basis)
        )


def _items(context: Context, profile: Profile) -> Iterator[Action]:
    if claim := profile.claim:
        if claim.pin == "set":
            label = Phrase("own.try_pin", name=claim.name)
            yield Action("try_pin", partial(try_pin, context, claim), label)
        yield Action("not_me", context.sender(ClaimName()), Phrase("own.not_me", name=claim.name))
    else:
        yield Action("name", partial(_ask_name, context), Phrase("own.name"))
        label = Phrase(_PIN_LABELS[profile.pin])
        yield Action("pin", partial(choose_pin, context), label, about=Phrase("pin.about"))
    devices = partial(_list_devices, context, profile)
    yield Action("devices", devices, Phrase("own.devices", n=len(profile.devices)))
    yield Action("move", partial(ask_for_move_code, context), Phrase("move.title"))
    yield _signing_out_here(context, profile, Phrase("own.sign_out"))


def _signing_out_here(context: Context, profile: Profile, label: Phrase) -> Action:
    # One with no label may be this very device, under its token from before TLS.
    alone = profile.pin != "set" and not any(d.label and not d.here for d in profile.devices)
    about = Phrase("own.no_way_back" if alone else "own.way_back")
    asking = confirmed(context, Action("out", context.sender(SignOut()), label, about=about))
    return asking._replace(about="")


def _list_devices(context: Context, profile: Profile) -> None:
    def item(row: DeviceRow) -> Action:
        name = row.label or Phrase("own.unnamed")
        if row.here:
            return _signing_out_here(context, profile, Phrase("own.this_device", device=name))
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(row.used))
        send = partial(context.session.outbox.send, SignOut(row.device), done)
        label = Phrase("own.other_device", device=name, when=when)
        return confirmed(
            context, Action(row.device, send, label, about=Phrase("own.signing_out"))
        )._replace(about="")

    def done() -> None:
        context.advice = Phrase("own.signed_out")

    title = Phrase("own.devices", n=len(profile.devices))
    choose(context, title, map(item, profile.devices), Phrase("own.which_device"))


def _ask_name(context: Context, proposal: str = "") -> None:
    def refused(error: Error) -> None:
        if error.reason != "name_known":
            context.notice = refusal_phrase(error)
            return
        name, free = (str(error.data.get(each, "")) for each in ("name", "free"))
        yes = Action("yes", context.sender(ClaimName(name)), Phrase("claim.yes", name=name))
        no = Action("no", partial(_ask_name, context, free), Phrase("claim.no"))
        choose(context, Phrase("claim.title"), [yes, no], Phrase("claim.known", name=name))

    def answer(typed: str) -> None:
        if typed.strip():
            context.session.outbox.send(SetName(checked_name(typed)), on_error=refused)

    context.question = Question(Phrase("ask.name"), answer, proposal=proposal)
