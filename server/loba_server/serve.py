"""Put the server together, run it, and stop it cleanly."""

import gc
import logging
import os
import signal
import socket
import sqlite3
import sys
from contextlib import ExitStack, suppress
from functools import partial

import trio
from msgspec.structs import replace

from loba_protocol import CHILD_READY
from loba_protocol.gateway import GatewayConfig
from loba_server.bots.workers.runner import open_bot_runner
from loba_server.config import Config
from loba_server.console import confirm_claims
from loba_server.greeting import greet, tell_of_move
from loba_server.lobby.organizer_code import stored_code
from loba_server.net import discovery
from loba_server.net.gateway import Gateway
from loba_server.net.listener import Listener, connection_capacity, listen
from loba_server.net.networks import Networks
from loba_server.parts import Parts
from loba_server.running_clock import RunningClock
from loba_server.storage import archive
from loba_server.storage.store import Store, open_store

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
        store = stack.enter_context(open_store(config.data))
        if not config.child:
            config = replace(config, organizer_code=stored_code(config.data))
        # Moves make next to no cycles, and what is loaded by now lasts to the end.
        gc.freeze()
        gc.set_threshold(10_000)
        trio.run(_serve, config, store, sockets, clock=RunningClock())
        _log_debts(store)
        log.info("Stopped. The games are saved in %s", config.data)


async def _serve(config: Config, store: Store, sockets: list[socket.socket]) -> None:
    bound_ip, port = sockets[0].getsockname()[:2]
    networks = Networks(bound_ip, port)
    addresses = networks.addresses
    with trio.open_signal_receiver(*_STOP_SIGNALS) as signals:
        async with open_bot_runner() as bot_runner, trio.open_nursery() as nursery:
            parts = Parts(config, addresses, store, bot_runner, nursery)
            parts.tables.restore(store.open_tables())
            gateway = _gateway(config, bound_ip, port, nursery)
            listener = Listener(parts.new_router, gateway, connection_capacity())
            for sock in sockets:
                nursery.start_soon(listener.accept_from, sock)
            if config.discovery:
                online = parts.whereabouts.online.values()
                nursery.start_soon(discovery.answer_probes, config, online, networks)
            nursery.start_soon(networks.watch, partial(_moved, config, parts))
            if config.child:
                nursery.start_soon(_stop_with_parent)
            elif os.isatty(0):
                nursery.start_soon(confirm_claims, parts.claims, 0)
            with suppress(OSError):  # nobody is reading the output
                _announce(config, addresses, port, len(parts.tables.by_number))
            await anext(signals)
            listener.say_goodbye()
            nursery.cancel_scope.cancel()


def _announce(config: Config, addresses: tuple[str, ...], port: int, tables: int) -> None:
    if config.child:
        print(CHILD_READY, port, flush=True)
    else:
        greet(config, addresses)
        log.info("Games are kept in %s (open tables: %d)", config.data, tables)


def _moved(config: Config, parts: Parts, addresses: tuple[str, ...]) -> None:
    parts.admission.announce(addresses)
    tell_of_move(config, addresses)


def _gateway(config: Config, bound_ip: str, port: int, nursery: trio.Nursery) -> Gateway | None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_ip, bound_ip)
    settings = GatewayConfig(host, port, config.gateway_key, config.web_names)
    return Gateway(settings, nursery) if config.web else None


async def _stop_with_parent() -> None:
    """The parent holds our standard input, which closes however the parent ends."""

    def wait_for_end_of_input() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass

    await trio.to_thread.run_sync(wait_for_end_of_input, abandon_on_cancel=True)
    signal.raise_signal(signal.SIGTERM)


def _log_debts(store: Store) -> None:
    with suppress(OSError, sqlite3.Error):
        store.disk.file_now()
        for debt in archive.standings(store.disk.db, store.tonight()).debts:
            log.info("Tonight's chips: %s owes %s %d", debt.payer, debt.payee, debt.chips)
