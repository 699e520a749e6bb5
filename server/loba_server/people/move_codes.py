"""Short-lived codes that take a player from one device to another."""

import secrets
from dataclasses import dataclass

import trio

from loba_common.refusal import Refusal
from loba_protocol.people import GetMoveCode, MoveCode
from loba_server import limits
from loba_server.people.guesses import Guesses
from loba_server.people.user import User
from loba_server.routes import Route, Routes


@dataclass
class _Issued:
    token: str
    ends: float
    guesses_left: int = limits.MOVE_CODE_GUESSES


class MoveCodes:
    def __init__(self, guesses: Guesses) -> None:
        self._guesses = guesses
        self._issued: dict[str, _Issued] = {}
        self.routes: Routes = {GetMoveCode: Route(self._issue, heavy=True)}

    def _issue(self, user: User, _: GetMoveCode) -> None:
        self._withdraw(user.token)
        while (code := f"{secrets.randbelow(10**6):06}") in self._issued:
            pass
        self._issued[code] = _Issued(user.token, trio.current_time() + limits.MOVE_CODE_SECONDS)
        if len(self._issued) > limits.MOVE_CODES:  # or a guess would have too many to hit
            del self._issued[next(iter(self._issued))]
        user.send(MoveCode(code, limits.MOVE_CODE_SECONDS))

    async def redeem(self, address: str, guess: str) -> str:
        await self._guesses.wait(address)
        issued = self._issued.get("".join(guess.replace("-", "").split()))
        if issued and issued.guesses_left > 0 and issued.ends > trio.current_time():
            self._withdraw(issued.token)
            return issued.token
        self._guesses.was_wrong(address, "move code")
        for each in self._issued.values():
            each.guesses_left -= 1
        raise Refusal("bad_code")

    def _withdraw(self, token: str) -> None:
        """This player's code, and any that has run out."""
        now = trio.current_time()
        self._issued = {c: i for c, i in self._issued.items() if i.token != token and i.ends > now}
