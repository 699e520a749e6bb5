"""A tournament by chat, for clients that do not know of tournaments. It is in English only."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from loba_common.refusal import Refusal
from loba_protocol.features import TOURNAMENTS, rules_need
from loba_protocol.messages import Chat
from loba_protocol.requests import Say
from loba_protocol.text import likeness
from loba_protocol.tournaments import SignUp, Tournament, Withdraw
from loba_server.tables.user import User

_SPEAKER = "server"  # a name that no player can take
_LEADERS = 8  # as many as always fit in a line of chat


class TournamentChat:
    def __init__(self, now: Callable[[], Tournament | None]) -> None:
        self._now = now
        self._last_said: WeakKeyDictionary[User, str] = WeakKeyDictionary()

    def update(self, user: User, news: Tournament) -> None:
        if (line := _line(user, news)) and line != self._last_said.get(user):
            self._last_said[user] = line
            user.send(Chat(_SPEAKER, line))

    def heard(self, user: User, said: Say, ask: Callable[[User, SignUp | Withdraw], None]) -> bool:
        """Whether the line was a command, and so is not for the others to hear."""
        word = said.text.strip().lower()
        if TOURNAMENTS in user.features or word not in ("/signup", "/withdraw", "/standings"):
            return False
        if (news := self._now()) is None:
            raise Refusal("no_tournament")
        if word == "/standings":
            leaders = enumerate(news.standings[:_LEADERS], 1)
            text = ", ".join(f"{place}. {each.name} {each.points}" for place, each in leaders)
            user.send(
                Chat(_SPEAKER, f"Standings: {text or 'nobody yet'}. {_own_place(user, news)}")
            )
        else:
            ask(user, SignUp() if word == "/signup" else Withdraw())
        return True


def _line(user: User, news: Tournament) -> str:
    plan = news.plan
    mine = next((each for each in news.standings if likeness(each.name) == user.likeness), None)
    if news.stage == "finished":
        won = f"{news.champion} is the champion of the tournament. {_own_place(user, news)}"
        return won if news.champion else "The tournament is called off."
    if mine and mine.table and news.time_up:
        return "The round's time is up: this hand is the last."
    if mine is None or mine.withdrawn:
        if news.round >= plan.rounds:
            return "You have withdrawn from the tournament." if mine else ""
        if rules_need(plan.rules) - user.features:
            return "There is a tournament. To play in it, update Loba or use a browser."
        size = f"rounds: {plan.rounds}, hands in each: {plan.rules.max_hands}"
        return f"There is a tournament ({size}), and you are not in it. To play, say /signup"
    if mine.table:
        name = "The final" if news.in_final else f"Round {news.round} of {plan.rounds}"
        return f"{name}: you play at table {mine.table}, which starts by itself."
    if news.stage == "break":
        return f"Round {news.round} is over. {_own_place(user, news)} For the rest, say /standings"
    if mine.games or news.in_final:
        return ""
    return "You are signed up, and will be taken to your seat. To drop out, say /withdraw"


def _own_place(user: User, news: Tournament) -> str:
    for place, entry in enumerate(news.standings, 1):
        if likeness(entry.name) == user.likeness:
            return f"You are number {place} of {len(news.standings)}, with {entry.points} points."
    return ""
