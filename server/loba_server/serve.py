"""Put the server together, run it, and stop it cleanly."""

import gc
import logging
import os
import signal
import socket
import ssl
import sys
from contextlib import ExitStack, suppress
from functools import partial

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol import CHILD_READY
from loba_protocol.gateway import GatewayConfig
from loba_server.bots.workers.runner import open_bot_runner
from loba_server.chores import Chores
from loba_server.club.past_games import all_standings
from loba_server.config import Config, HostError
from loba_server.greeting import greet, tell_of_move
from loba_server.net import discovery
from loba_server.net.gateway import Gateway
from loba_server.net.listener import Listener, connection_capacity, listen
from loba_server.net.networks import Networks
from loba_server.net.server_key import stored_key
from loba_server.people.organizer_code import stored_code
from loba_server.running_clock import RunningClock
from loba_server.server import Server
from loba_server.storage.database import Database
from loba_server.storage.errors import explained
from loba_server.storage.opening import FILE_NAME, check_in_the_background, open_for_serving

log = logging.getLogger(__name__)

# Windows has no SIGHUP, and only Windows has SIGBREAK. Under nohup, SIGHUP stays ignored.
_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(1) != signal.SIG_IGN)
]


def serve(config: Config) -> None:
    with ExitStack() as stack:
        sockets = [stack.enter_context(sock) for sock in listen(config.host, config.port)]
        db = stack.enter_context(open_for_serving(config.data))
        key = stored_key(config.data)
        config = replace(config, key=key.fingerprint)
        if not config.child:
            config = replace(config, organizer_code=stored_code(config.data))
        # Moves make next to no cycles, and what is loaded by now lasts to the end.
        gc.freeze()
        gc.set_threshold(10_000)
        try:
            trio.run(_serve, config, db, sockets, key.context, clock=RunningClock())
        except* HostError as errors:
            cause: Exception = errors
            while isinstance(cause, ExceptionGroup):
                cause = cause.exceptions[0]
            raise cause from None
        log.info("Stopped. The games are saved in %s", config.data)


async def _serve(
    config: Config, db: Database, sockets: list[socket.socket], tls: ssl.SSLContext
) -> None:
    bound_ip, port = sockets[0].getsockname()[:2]
    networks = Networks(bound_ip, port)
    with trio.open_signal_receiver(*_STOP_SIGNALS) as signals:
        async with open_bot_runner() as bot_runner, trio.open_nursery() as nursery:
            with explained(config.data / FILE_NAME):
                server, chores = Server(config, db, bot_runner, nursery), Chores(nursery)
            server.entrance.set_addresses(networks.addresses)
            gateway = _gateway(config, bound_ip, port, chores)
            listener = Listener(server.new_router, gateway, connection_capacity(), tls)
            for sock in sockets:
                nursery.start_soon(listener.accept_from, sock)
            nursery.start_soon(check_in_the_background, config.data)
            if config.discovery:
                chores.start(
                    discovery.answer_probes, config, server.online.people.values(), networks
                )
            chores.start(networks.watch, partial(_moved, config, server))
            if config.child:
                nursery.start_soon(_stop_with_parent)
            with suppress(OSError):  # nobody is reading the output
                _announce(config, networks.addresses, port, len(server.tables.by_number))
            await anext(signals)
            await _log_debts(db, server)
            listener.say_goodbye()
            nursery.cancel_scope.cancel()


def _announce(config: Config, addresses: tuple[str, ...], port: int, tables: int) -> None:
    if config.child:
        print(CHILD_READY, port, flush=True)
    else:
        greet(config, addresses)
        log.info("Games are kept in %s (open tables: %d)", config.data, tables)


def _moved(config: Config, server: Server, addresses: tuple[str, ...]) -> None:
    server.entrance.set_addresses(addresses)
    tell_of_move(config, addresses)


def _gateway(config: Config, bound_ip: str, port: int, chores: Chores) -> Gateway | None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_ip, bound_ip)
    settings = GatewayConfig(host, port, config.gateway_key, config.web_names)
    return Gateway(settings, chores) if config.web else None


async def _stop_with_parent() -> None:
    """The parent holds our standard input, which closes however the parent ends."""

    def wait_for_end_of_input() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass

    await trio.to_thread.run_sync(wait_for_end_of_input, abandon_on_cancel=True)
    signal.raise_signal(signal.SIGTERM)


async def _log_debts(db: Database, server: Server) -> None:
    with suppress(Refusal):
        for debt in (await db.read(all_standings, server.results.tonight())).debts:
            log.info("Tonight's chips: %s owes %s %d", debt.payer, debt.payee, debt.chips)
