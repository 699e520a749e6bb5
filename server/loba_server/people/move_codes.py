"""Short-lived codes that take a player from one device to another."""

import secrets
from dataclasses import dataclass

import trio

from loba_common.refusal import Refusal
from loba_protocol.people import MOVE_CODE_DIGITS, GetMoveCode, MoveCode, digits_of
from loba_server import limits
from loba_server.people.directory import People
from loba_server.people.guesses import Guesses
from loba_server.people.person import Device
from loba_server.people.user import User
from loba_server.routes import Route, Routes


@dataclass
class _Issued:
    device: Device
    ends: float
    guesses_left: int = limits.MOVE_CODE_GUESSES


class MoveCodes:
    def __init__(self, people: People, guesses: Guesses) -> None:
        self._people, self._guesses = people, guesses
        self._issued: dict[str, _Issued] = {}
        self.routes: Routes = {GetMoveCode: Route(self._issue, heavy=True)}

    def _issue(self, user: User, _: GetMoveCode) -> None:
        self._withdraw(user.device)
        while (
            code := str(secrets.randbelow(10**MOVE_CODE_DIGITS)).zfill(MOVE_CODE_DIGITS)
        ) in self._issued:
            pass
        self._issued[code] = _Issued(user.device, trio.current_time() + limits.MOVE_CODE_SECONDS)
        if len(self._issued) > limits.MOVE_CODES:  # or a guess would have too many to hit
            del self._issued[next(iter(self._issued))]
        user.send(MoveCode(code, limits.MOVE_CODE_SECONDS))

    async def redeem(self, address: str, guess: str) -> Device:
        """Gives the device that showed the code."""
        await self._guesses.wait(address)
        issued = self._issued.get(digits_of(guess))
        if issued and issued.guesses_left > 0 and issued.ends > trio.current_time():
            self._withdraw(issued.device)
            if self._people.still_has(issued.device):
                return issued.device
        self._guesses.was_wrong(address, "move code")
        for each in self._issued.values():
            each.guesses_left -= 1
        raise Refusal("bad_code")

    def _withdraw(self, device: Device) -> None:
        """This device's code, and any that has run out."""
        now = trio.current_time()
        self._issued = {
            c: i for c, i in self._issued.items() if i.device is not device and i.ends > now
        }
