"""Who somebody is: names, the tokens that own them, and the seats that are held under them."""

import secrets

from loba_common.refusal import Refusal
from loba_protocol.people import Proof, Prove
from loba_protocol.tokens import fresh_proof, token_hash, token_proof
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.storage.store import Store
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.outbox import Channel
from loba_server.tables.table import Table


class Identities:
    def __init__(self, store: Store, tables: OpenTables, whereabouts: Whereabouts) -> None:
        self._store = store
        self._seats = tables.seats
        self._online = whereabouts.online

    async def name_of(self, token: str) -> str:
        if not (name := await self._store.players.name_of(token_hash(token))):
            raise Refusal("bad_token")
        return name

    async def proof(self, request: Prove, ip: str, port: int) -> Proof:
        if not (player := await self._store.players.starting_with(request.hint)):
            raise Refusal("bad_token")
        return Proof(fresh_proof(player, request.nonce, ip, port), ip, port)

    def new_token(self, name: str) -> str:
        token = secrets.token_hex(24)
        self._store.players.add(token_hash(token), name)
        return token

    def new_token_for_seat(self, table: Table, seat: int) -> str:
        """The owner's old token no longer opens it."""
        token = self.new_token(table.record.names[seat])
        table.rearrange(seating.with_owner(table.record, seat, token_hash(token)))
        return token

    def seat_to_claim(self, name: str, token: str | None) -> tuple[Table, str] | None:
        """The table and the owner of a seat under this name, if that is somebody else, and away."""
        seat = self._seats.get(name)
        if seat and seat[1] not in seat[0].users and seat[1] != (token and token_hash(token)):
            return seat
        return None

    def seat_held_for(self, channel: Channel, name: str, token: str | None) -> Table | None:
        """Refuses a name that is somebody else's for now."""
        player = token and token_hash(token)
        table, owner = self._seats.get(name, (None, ""))
        if table and owner == player:
            return table
        holder = self._online.get(name)
        if holder and holder.player == player:
            return None
        if holder and not (table and owner not in table.users):
            proof = token_proof(holder.player, *channel.local_address)
            raise Refusal("name_in_use", name=holder.name, proof=proof)
        if table:
            proof = token_proof(owner, *channel.local_address)
            raise Refusal("name_seated", name=name, table=table.number, proof=proof, claim=1)
        return None
