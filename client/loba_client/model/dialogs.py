"""What can be opened over a place. Each front end shows these kinds, whatever is in them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

from msgspec import Struct, field

from loba_client.model.actions import Action, Choice
from loba_client.model.sheets import Sheet
from loba_client.texts import Phrase, Words
from loba_protocol.messages import Message


class Dialog:
    """A `Menu`, a `Page` or a `Replay`."""

    __slots__ = ()

    def heard(self, message: Message) -> None:
        """While it is open, it hears all that the server says."""


class Form(Protocol):
    """Its answers, so that a page can fill it in again after a reload."""

    def answers(self) -> dict[str, int | str]: ...

    def set(self, field: str, value: int | str) -> None: ...


class Menu(Struct, Dialog, eq=False, weakref=True):
    """A list to choose from. Choosing closes it, unless it is a form."""

    name: str
    title: Words
    items: Callable[[], Sequence[Action]]
    about: Words = ""
    proposed: int = 0
    numbered: bool = False  # whether an item may be chosen at once by its number
    form: bool = False
    submit: Action | None = None  # what a form is for
    required: bool = False  # it cannot be dismissed, and stays until it is answered
    basis: Callable[[], object] | None = None  # it closes when this changes, or else the place
    draft: Form | None = None
    refused: dict[str, str] = field(default_factory=dict)  # by item, what stands typed in it
    # Takes a digit, `+`, `erase` or `next` for the `proposed` item, which is then the only cursor.
    keypad: Callable[[str], None] | None = None


class Series(NamedTuple):
    name: str
    values: Sequence[float]  # from 0 to 100


class Chart(Struct, frozen=True):
    """The series are of one length, and the first matters most."""

    series: Sequence[Series]
    ticks: Mapping[int, str]  # by the index of a value, what is written below it
    marks: Sequence[tuple[int, str]]  # and what points at it
    axis: Words
    in_words: Sequence[Words]
    scale: tuple[str, str] = ("0%", "100%")  # what those two values stand for

    def flags(self, width: float, gap: float) -> list[tuple[float, int, str]]:
        """The marks, each with a place from 0 to `width` that is near its value and its own."""
        step, marks = width / max(1, len(self.series[0].values) - 1), sorted(self.marks)
        places = list(accumulate((at * step for at, _ in marks), lambda a, b: max(a + gap, b)))
        return [
            (min(place, width - gap * (len(marks) - n)), *mark)
            for n, (place, mark) in enumerate(zip(places, marks, strict=True), 1)
        ]


class Section(Struct, frozen=True):
    title: Words
    lines: Sequence[Words] = ()
    columns: Sequence[Words] = ()  # the headings of `rows`, less that of their first cell
    rows: Sequence[Sequence[Words]] = ()
    rows_in_words: Sequence[Words] = ()  # for a screen reader, where cell by cell reads badly
    chart: Chart | None = None
    qr: str = ""  # a link to show as a QR code
    sheet: Sheet | None = None
    links: Sequence[Action] = ()  # where each of its rows leads, or else each of its lines


class Poster(NamedTuple):
    """A result to send round."""

    file_name: str
    title: Words
    about: Words
    headline: Words
    table: Section
    sheet: Sheet | None = None


class Page(Struct, Dialog, eq=False, weakref=True):
    """Something to read. It stays open when the place changes."""

    name: str
    title: Words
    sections: Callable[[], Iterable[Section]]
    actions: Callable[[], Iterable[Action]] = tuple
    follow: Callable[[Message], None] = lambda _: None  # for one that the server keeps up to date
    tabs: Sequence[Sequence[Choice]] = ()
    prompt: Callable[[], Words] = str  # what its actions answer
    poster: Poster | None = None

    @property
    def links(self) -> list[Action]:
        return [link for section in self.sections() for link in section.links]

    def heard(self, message: Message) -> None:
        self.follow(message)


class Question(Struct, frozen=True):
    """A line to type. `answer` may refuse it, and it then stays to be put right."""

    label: Words
    answer: Callable[[str], None]
    why: Sequence[Words] = ()
    typed: str = ""
    proposal: str = ""  # what an empty line means
    secret: bool = False
    required: bool = False
    chat: bool = False
    digits: bool = False  # so a phone shows its keypad

    @property
    def prompt(self) -> Words:
        proposing = Phrase("ask.propose", question=self.label, proposal=self.proposal)
        return proposing if self.proposal else self.label
