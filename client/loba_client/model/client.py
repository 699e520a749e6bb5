"""The model as a front end sees it: where the player is, what they can do, and doing it."""

from collections.abc import Callable

from loba_client.model.actions import Action, action
from loba_client.model.club.following_pads import follow_pad
from loba_client.model.club.replay import Replay
from loba_client.model.club.running import export_heard
from loba_client.model.dialogs import Menu
from loba_client.model.lobby.muting import follow_rename
from loba_client.model.organizer.menu import overview_heard
from loba_client.model.people.own_page import claim_made
from loba_client.model.places import InLobby, KeptGame, Outside, Place, WaitingRoom
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.model.session.session import Session, SessionListener
from loba_client.model.session.settings import Preferences
from loba_client.model.table import prompts
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol.basics import Notice
from loba_protocol.book import ExportPart
from loba_protocol.club import GameReview, Reviewing
from loba_protocol.messages import Message
from loba_protocol.organizer import Overview
from loba_protocol.people import Profile
from loba_protocol.scorepads import PadClosed, PadInfo
from loba_protocol.tables import Back


class Client(Context, SessionListener):
    def __init__(self, session: Session, settings: Preferences) -> None:
        super().__init__(session, settings)
        self.place: Place = Outside(self)
        self._real_place: Place = self.place  # which a review may stand in front of
        self._position: tuple[object, ...] = ()
        self._prompt: prompts.Prompt | None = None  # the last that was told
        self._claimed: str | None = None
        session.muted = settings.now.muted
        session.listeners.append(self)
        for entry in session.log:
            self.logged(entry)

    def status(self) -> list[Words]:
        if words := self.notice or self.advice:
            return [words]
        if self.warning:
            my_turn = self.session.view and self.session.view.my_turn and self.session.awaited
            return [self.warning, Phrase("status.your_turn")] if my_turn else [self.warning]
        if self.session.trouble:
            return [self.session.trouble]
        return [Phrase("status.stood_in")] if self.session.stood_in_for else self.place.status()

    def actions(self) -> dict[str, Action]:
        """Those of the place. What is open over it has its own."""
        back = action("take_over", self.sender(Back()), self.session.stood_in_for)
        return {each.name: each for each in (back, *self.place.actions())}

    def run(self, step: Callable[[], object]) -> bool:
        """Whether it worked. If not, the notice says why."""
        self.notice = self.advice = self.warning = None
        try:
            step()
        except Refusal as refusal:
            self.notice = refusal_phrase(refusal)
        return self.notice is None

    def do(self, name: str) -> None:
        if (found := self.actions().get(name)) is None:
            raise self.place.refusal(name)
        found.run()

    def choose(self, menu: Menu, item: Action) -> None:
        if not menu.form:
            self.close(menu)
        item.run()
        if item is menu.submit:  # a form that is refused stays, to be put right
            self.close(menu)

    def answer(self, text: str) -> None:
        question = self.question
        assert question
        question.answer(text or question.proposal)
        # Chat stays open, or the rest of a conversation would be played as moves.
        if self.question is question and not (question.chat and text.strip()):
            self.question = None

    def heard(self, message: Message) -> None:
        self.changed()
        self._real_place.heard(message)
        for dialog in self.dialogs:
            dialog.heard(message)
        if isinstance(message, Reviewing | GameReview) and self.reviewing:
            self._review_heard(message)
        elif isinstance(message, Overview):
            overview_heard(self)
        elif isinstance(message, PadInfo | PadClosed):
            follow_pad(self, message)
        elif isinstance(message, ExportPart) and self.download is not None:
            export_heard(self, message)
        elif isinstance(message, Profile):
            self._profile_heard(message)
        elif isinstance(message, Notice) and message.kind == "now_called":
            follow_rename(self, *(str(message.data.get(each)) for each in ("name", "to")))
        self._tell_of_prompt()

    def logged(self, entry: Entry) -> None:
        if entry.kind in ("notice", "alarm"):
            self.warning, self.notice = entry.words, None  # an old refusal would hide it

    def refused(self, why: Words) -> None:
        self.notice, self.reviewing, self.sitting_down = why, False, False
        self.download = None

    def changed(self) -> None:
        welcome, table, view = self.session.welcome, self.session.table, self.session.view
        self.session.solo = self.venue == "solo"
        hand = view and (view.hand_no, view.result is None, view.winner, view.seat)
        position = welcome is None, table and (table.table, table.game, table.kept), hand
        self.download = None if self.session.trouble else self.download
        self.reviewing &= position == self._position and not self.session.trouble
        self.close_outdated(new_place=position != self._position)
        if position == self._position:
            return
        visiting = self.place is not self._real_place and welcome is not None
        if table and not table.hosted and table.status == "waiting" and table.you is not None:
            self.close_all()  # the player has been taken to a seat, and must see it
            visiting = False
        self._position = position
        if welcome is None:
            self._claimed = None
            self._real_place = Outside(self)
        elif table and table.kept:
            self._real_place = KeptGame(self)
        elif view:
            self._real_place = Scores(self) if view.result else Playing(self, view)
        else:
            self._real_place = WaitingRoom(self) if table else InLobby(self)
        if not visiting:
            self.place, self.notice, self.advice = self._real_place, None, None

    def _review_heard(self, message: Reviewing | GameReview) -> None:
        from loba_client.model.learn import review  # not before, for a quick start

        if isinstance(message, Reviewing):
            self.advice = review.progress_phrase(message)
            return
        self.reviewing, self.advice = False, None
        if isinstance(self.dialog, Replay):
            self.close(self.dialog)
        review.ReviewPage(self, message, self._visit).open()

    def _profile_heard(self, profile: Profile) -> None:
        before, self._claimed = self._claimed, profile.claim.name if profile.claim else None
        if self._claimed not in (None, before):
            claim_made(self, profile)
        elif before and not self._claimed and self.question and self.question.digits:
            self.question = None  # it has been settled without the PIN

    def _tell_of_prompt(self) -> None:
        told, now = self._prompt, prompts.current(self)
        if (told and told.about) != (now and now.about):
            self._prompt = now
            if told and told.about == prompts.PIN_OFFER and not self.session.trouble:
                self.session.pin_offered = False  # playing on is an answer too
            if told and self.warning is told.words:
                self.warning = None
            if now:
                self.session.note(Entry(now.words, "notice"))

    def _visit(self, place: Place | None) -> None:
        self.place = place or self._real_place
