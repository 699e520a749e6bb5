"""How the tournament stands, and the words for it: in a lobby, at a table, on the big screen."""

import math
import time
from collections.abc import Iterator

from loba_client.model.session.narration import Entry
from loba_client.texts import Phrase
from loba_protocol.tournaments import MAX_PLAYERS, Placing, TournamentInfo

_CLOCK_STEPS = {"playing": 60, "break": 5}  # in seconds
_INVITATION = Phrase("tournament.invitation")


class TournamentStatus:
    """One message of the server, as seen by one player."""

    def __init__(self, news: TournamentInfo, name: str, *, organizer: bool = False) -> None:
        self._organizer = organizer
        self.news = news
        self.running = news.stage != "finished"
        self.ends = None if news.seconds is None else time.monotonic() + news.seconds
        self._step = _CLOCK_STEPS.get(news.stage, 1)
        names = [entry.name for entry in news.standings]
        self.place = names.index(name) + 1 if name in names else 0
        self.mine = news.standings[self.place - 1] if self.place else None

    @property
    def signed_up(self) -> bool:
        return self.running and self.mine is not None and not self.mine.withdrawn

    @property
    def takes_newcomers(self) -> bool:
        news = self.news
        return self.running and news.round < news.plan.rounds and len(news.standings) < MAX_PLAYERS

    @property
    def may_sign_up(self) -> bool:
        return self.running and self.mine.withdrawn if self.mine else self.takes_newcomers

    @property
    def scored(self) -> bool:
        return any(entry.games for entry in self.news.standings)

    @property
    def round_name(self) -> Phrase:
        news = self.news
        if news.in_final:
            return Phrase("tournament.final")
        return Phrase("tournament.round", n=news.round, of=news.plan.rounds)

    @property
    def headline(self) -> Phrase:
        news = self.news
        if news.stage == "sign_up":
            return Phrase("tournament.signing_up", n=len(news.standings))
        if news.stage == "break":
            return Phrase("tournament.after", round=self.round_name)
        if news.champion:
            return Phrase("tournament.champion", name=news.champion)
        return self.round_name if self.running else Phrase("tournament.called_off")

    @property
    def clock(self) -> Phrase | None:
        """It changes as time passes, with no word from the server."""
        if self.news.time_up:
            return Phrase("tournament.last_hand")
        if self.ends is None:
            return Phrase("tournament.held") if self.news.stage == "break" else None
        steps = max(1, math.ceil((self.ends - time.monotonic()) / self._step))
        if self.news.stage == "playing":
            return Phrase("tournament.minutes_left", n=steps)
        key = "tournament.next_in" if self.news.stage == "break" else "tournament.deal_in"
        return Phrase(key, n=steps * self._step)

    @property
    def seconds_to_tick(self) -> float | None:
        """Until `clock` next changes, if it will."""
        left = (self.ends or 0) - time.monotonic()
        return left % self._step if left > self._step else None

    @property
    def own_place(self) -> Phrase | None:
        if self.mine is None or not self.scored:
            return None
        players = len(self.news.standings)
        return Phrase("tournament.your_place", place=self.place, of=players, n=self.mine.points)

    def leaders(self, most: int) -> list[tuple[int, Placing]]:
        """The first places, and always the player's own."""
        rows = list(enumerate(self.news.standings, 1))[:most]
        return (
            [*rows[:-1], (self.place, self.mine)] if self.mine and self.place > most > 1 else rows
        )

    def outlook(self) -> Phrase | None:
        """What comes next for this player, who is not in a game now."""
        news = self.news
        if not self.running:
            return Phrase(
                "tournament.you_won" if self.place == 1 else "tournament.won",
                name=news.champion or "",
            )
        if self.mine and self.mine.table:
            return Phrase("tournament.your_table", round=self.round_name, table=self.mine.table)
        if not self.signed_up:
            return _INVITATION if self.may_sign_up else None
        if news.stage == "sign_up":
            return Phrase(
                "tournament.start_when_ready" if self._organizer else "tournament.signed_up"
            )
        if news.stage == "break":
            key = (
                "tournament.final_next"
                if news.round == news.plan.rounds
                else "tournament.round_next"
            )
            return Phrase(key)
        tables = len({entry.table for entry in news.standings} - {None})
        return Phrase("tournament.still_playing", n=tables)

    def since(self, before: "TournamentStatus | None", *, at_a_table: bool) -> Iterator[Entry]:
        """News for the log. A phone hides that at a table, so an invitation is a notice there."""
        for words in self._news_since(before):
            if words is _INVITATION and at_a_table:
                yield Entry(Phrase("tournament.invitation_at_table"), "notice")
            else:
                yield Entry(words)

    def _news_since(self, before: "TournamentStatus | None") -> Iterator[Phrase]:
        news, old = self.news, before and before.news
        if not old or (old.number, old.round, old.stage) != (news.number, news.round, news.stage):
            if news.stage == "finished" and not news.champion:
                yield Phrase("tournament.called_off")
            elif news.stage == "break":
                yield Phrase("tournament.round_over", round=self.round_name)
            elif news.stage == "seated" and not (self.mine and self.mine.table):
                yield Phrase("tournament.begins", round=self.round_name)
            elif (news.stage != "playing" or not old) and (outlook := self.outlook()):
                yield outlook
            if news.stage in ("break", "finished") and self.own_place:
                yield self.own_place
        elif before and before.signed_up != self.signed_up:
            yield Phrase("tournament.signed_up" if self.signed_up else "tournament.withdrawn")
        if news.time_up and not (old and old.time_up):
            yield Phrase("tournament.time_up")
