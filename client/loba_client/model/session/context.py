"""What actions work on: the session, the settings, and whatever is open or being said."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from loba_client.model.dialogs import Dialog, Menu, Poster, Question
from loba_client.model.session.session import Session
from loba_client.model.session.settings import Preferences
from loba_client.texts import Words
from loba_common.moves import Move
from loba_protocol.requests import Request

Venue: TypeAlias = Literal["visiting", "hosting", "solo", "tutorial"]


class Lesson(NamedTuple):
    topic: str
    move: Move | None  # None leaves the learner free


class Context:
    def __init__(self, session: Session, settings: Preferences) -> None:
        self.session = session
        self.settings = settings
        self.venue: Venue = "visiting"
        self.lesson: Lesson | None = None
        self.sitting_down = False  # at a solo table, whose waiting room is not worth showing
        self.overseeing = False  # the server keeps sending the organizer's overview
        self.reviewing = False  # a review that was asked for is on its way
        self.claims_seen: set[tuple[str, str]] = set()  # by the organizer, in the list
        self.results_seen: set[int] = set()  # of those that wait to be confirmed
        self.own_pads: set[int] = set()
        self.last_pad = 0  # that was opened
        self.download: bytes | None = None  # what has come of one that is under way
        # The front end gives these their meaning.
        self.save_file: Callable[[str, bytes], None] = lambda _name, _content: None
        self.share: Callable[[Poster], None] = lambda _: None
        self.quit: Callable[[], None] = lambda: None

        self.question: Question | None = None
        self.progress: Words = ""  # what is being done on the way in
        # Each takes the status line until the next action. Only a warning outlasts the place.
        self.notice: Words | None = None
        self.advice: Words | None = None
        self.warning: Words | None = None
        self._dialogs: dict[Dialog, object] = {}  # each with its basis when it was opened

    @property
    def dialog(self) -> Dialog | None:
        return next(reversed(self._dialogs), None)

    @property
    def dialogs(self) -> list[Dialog]:
        return list(self._dialogs)

    def open(self, dialog: Dialog) -> None:
        self._dialogs[dialog] = _basis(dialog)

    def close(self, dialog: Dialog) -> None:
        self._dialogs.pop(dialog, None)

    def close_all(self) -> None:
        self._dialogs = {
            d: b for d, b in self._dialogs.items() if isinstance(d, Menu) and d.required
        }

    def close_outdated(self, *, new_place: bool) -> None:
        for dialog, basis in list(self._dialogs.items()):
            about_the_place = isinstance(dialog, Menu) and not (dialog.basis or dialog.required)
            if _basis(dialog) != basis or (new_place and about_the_place):
                self.close(dialog)

    def opener(self, make: "Callable[[Context], Dialog]") -> Callable[[], None]:
        return lambda: self.open(make(self))

    def sender(self, request: Request) -> Callable[[], None]:
        return partial(self.session.outbox.send, request)


def _basis(dialog: Dialog) -> object:
    return dialog.basis() if isinstance(dialog, Menu) and dialog.basis else None
