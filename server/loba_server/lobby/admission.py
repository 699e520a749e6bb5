"""Answer a hello: the password, the name and the token."""

import hmac
import logging
import math
import secrets

import trio

from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.errors import error_for
from loba_protocol.messages import SeatGiven, Welcome
from loba_protocol.requests import Hello
from loba_protocol.text import checked_name, likeness
from loba_protocol.tokens import token_hash, token_proof
from loba_server import limits
from loba_server.lobby.lobby import Lobby
from loba_server.tables.table import Table
from loba_server.tables.user import Channel, User, broadcast

log = logging.getLogger(__name__)


class Admission:
    def __init__(self, lobby: Lobby, addresses: tuple[str, ...]) -> None:
        self._lobby = lobby
        self._addresses = addresses
        self._next_guess: dict[str, float] = {}  # by IP address

    async def admit(self, channel: Channel, hello: Hello) -> User:
        await self._check_password(channel.peer_ip, hello.password)
        if hello.token is None:
            name = checked_name(hello.name)
            self._check_name_is_free(channel, name, None)
            token = self._new_token(name)
        else:
            token = hello.token
            name = self._lobby.store.player_name(token_hash(token)) or ""
            if not name:
                raise Refusal("bad_token")
            self._check_name_is_free(channel, name, token_hash(token))
        if older := self._lobby.online.get(likeness(name)):
            older.send(error_for(Refusal("replaced")))
            older.channel.hang_up()
            self._lobby.depart(older, coming_back=True)
        user = User(channel, token_hash(token), name)
        log.info("%s is here, from %s", name, channel.peer_ip)
        self._welcome(user, token)
        return user

    def give_seat(self, table: Table, seat: int, watcher: User) -> None:
        """The watcher becomes the seat's absent owner, whose old token no longer opens it."""
        name = table.record.names[seat]
        token = self._new_token(name)
        table.rearrange(table.record.with_chair(seat, player=token_hash(token)))
        log.info("%s's seat at table %d goes to %s", name, table.number, watcher.name)
        broadcast(table.users.values(), SeatGiven(name, to=watcher.name))
        self._lobby.depart(watcher)
        watcher.player, watcher.name = token_hash(token), name
        self._welcome(watcher, token)

    def _new_token(self, name: str) -> str:
        token = secrets.token_hex(24)
        self._lobby.store.add_player(token_hash(token), name)
        return token

    def _welcome(self, user: User, token: str) -> None:
        config, seated = self._lobby.config, self._lobby.seats.get(user.likeness)
        welcome = Welcome(
            protocol=PROTOCOL,
            name=user.name,
            token=token,
            server=config.name,
            addresses=self._addresses,
            presets=config.presets.by_name,
            default_preset=config.presets.default,
            table=seated[0].number if seated else None,
        )
        user.send(welcome)
        self._lobby.arrive(user)

    def _check_name_is_free(self, channel: Channel, name: str, player: str | None) -> None:
        holder = self._lobby.online.get(likeness(name))
        if holder and holder.player != player:
            proof = token_proof(holder.player, *channel.local_address)
            raise Refusal("name_in_use", name=holder.name, proof=proof)
        table, owner = self._lobby.seats.get(likeness(name), (None, ""))
        if table and owner != player:
            proof = token_proof(owner, *channel.local_address)
            raise Refusal("name_seated", name=name, table=table.number, proof=proof)

    async def _check_password(self, ip: str, guess: str | None) -> None:
        password = self._lobby.config.password
        if not password:
            return
        if not guess:
            raise Refusal("password_needed")
        # A right guess waits too, or opening many connections would show it by its speed.
        while (due := self._next_guess.get(ip, -math.inf)) > trio.current_time():
            await trio.sleep_until(due)
        # Hashes are of one length, so the comparison does not betray the password's.
        if not hmac.compare_digest(token_hash(guess), token_hash(password)):
            now = trio.current_time()
            self._next_guess = {other: t for other, t in self._next_guess.items() if t > now}
            self._next_guess[ip] = now + limits.GUESS_SECONDS
            log.warning("Wrong password from %s", ip)
            raise Refusal("password_wrong")
