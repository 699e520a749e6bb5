"""Put the server together, run it, and stop it cleanly."""

import logging
import os
import signal
import socket
import sqlite3
import sys
from contextlib import ExitStack, suppress

import trio

from loba_protocol import CHILD_READY
from loba_server.bots.runner import open_bot_runner
from loba_server.config import Config
from loba_server.net import discovery
from loba_server.net.listener import Listener, connection_capacity, listen
from loba_server.parts import Parts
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
        trio.run(_serve, config, store, sockets)
        _log_debts(store)
        log.info("Stopped. The games are saved in %s", config.data)


async def _serve(config: Config, store: Store, sockets: list[socket.socket]) -> None:
    bound_ip, port = sockets[0].getsockname()[:2]
    addresses = discovery.addresses_for_friends(bound_ip, port)
    with trio.open_signal_receiver(*_STOP_SIGNALS) as signals:
        async with open_bot_runner() as bot_runner, trio.open_nursery() as nursery:
            parts = Parts(config, addresses, store, bot_runner, nursery)
            parts.tables.restore(store.open_tables())
            listener = Listener(parts.new_router, connection_capacity())
            for sock in sockets:
                nursery.start_soon(listener.accept_from, sock)
            if config.discovery:
                online = parts.whereabouts.online.values()
                nursery.start_soon(discovery.answer_probes, config, online, bound_ip, port)
            if config.child:
                nursery.start_soon(_stop_with_parent)
            with suppress(OSError):  # nobody is reading the output
                _greet(config, addresses, port, len(parts.tables.by_number))
            await anext(signals)
            listener.say_goodbye()
            nursery.cancel_scope.cancel()


def _greet(config: Config, addresses: tuple[str, ...], port: int, tables: int) -> None:
    if config.child:
        print(CHILD_READY, port, flush=True)
        return
    commands = "".join(f"\n    loba-client {address}" for address in addresses)
    locked = " They will be asked for the password." if config.password else ""
    print(
        f"Loba is running. Friends join with:\n{commands}\n\nCtrl-C stops it.{locked}", flush=True
    )
    log.info("Games are kept in %s (open tables: %d)", config.data, tables)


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
