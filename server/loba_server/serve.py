"""Put the server together, run it, and stop it cleanly."""

import gc
import logging
import os
import signal
import socket
import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol import CHILD_READY, DEFAULT_PORT, PASSWORD_VARIABLE
from loba_protocol.gateway import GatewayConfig
from loba_server.bots.workers.runner import open_bot_runner
from loba_server.chores import Chores
from loba_server.club.past_games import all_standings
from loba_server.config import Config, HostError
from loba_server.greeting import greet, tell_of_move
from loba_server.hosting import backups, page
from loba_server.hosting.club_file import read_club, take_up
from loba_server.net import discovery
from loba_server.net.gateway import Gateway
from loba_server.net.listener import Listener, connection_capacity, listen
from loba_server.net.networks import Networks
from loba_server.net.server_key import stored_key
from loba_server.people.organizer_code import stored_code
from loba_server.running_clock import RunningClock
from loba_server.server import Server
from loba_server.storage.database import Database
from loba_server.storage.errors import DamagedError, explained
from loba_server.storage.opening import FILE_NAME, check_in_the_background, open_for_serving

log = logging.getLogger(__name__)

_PORTS_TRIED = 10
# Windows has no SIGHUP, and only Windows has SIGBREAK. Under nohup, SIGHUP stays ignored.
_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(1) != signal.SIG_IGN)
]


def serve(config: Config) -> None:
    """After a restore from the host's page, it starts anew in the same place."""
    try:
        again = _serve_once(config)
    except DamagedError:
        if not config.host_page:
            raise
        log.error("The data in %s is damaged, and is put aside.", config.data)
        with explained(config.data / FILE_NAME):
            again = replace(config, outcome=backups.recover(config.data))
    while again:
        again = _serve_once(again)


def _serve_once(config: Config) -> Config | None:
    with ExitStack() as stack:
        # With the host's page, the folder comes first: a server that has it is to be shown.
        sockets = (
            []
            if config.host_page
            else [*map(stack.enter_context, listen(config.host, config.port))]
        )
        db = stack.enter_context(open_for_serving(config.data))
        (config.data / page.NOTE).unlink(missing_ok=True)
        stack.callback((config.data / page.NOTE).unlink, missing_ok=True)
        sockets = sockets or [*map(stack.enter_context, _listen_nearby(config))]
        key, port = stored_key(config.data), sockets[0].getsockname()[1]
        config = replace(config, key=key.fingerprint, port=port)
        take_up(config, read_club(config.data))
        if config.public_url and not config.password:
            raise HostError(f"A public address needs a password. Set {PASSWORD_VARIABLE}.")
        if not config.child:
            config.organizer_code = stored_code(config.data)
        # Moves make next to no cycles, and what is loaded by now lasts to the end.
        gc.freeze()
        gc.set_threshold(10_000)
        try:
            backup = trio.run(_serve, config, db, sockets, key.context, clock=RunningClock())
        except* HostError as errors:
            cause: Exception = errors
            while isinstance(cause, ExceptionGroup):
                cause = cause.exceptions[0]
            raise cause from None
        log.info("Stopped. The games are saved in %s", config.data)
    if backup is None:
        return None
    config.outcome = "restored"
    try:
        log.info("Restored. What was here is in %s", backups.restore(backup, config.data)[1])
    except (Refusal, OSError) as error:
        log.error("The backup could not be restored: %s", error)
        config.outcome = "not_restored"
    finally:
        backup.unlink()
    codes = *config.earlier_codes, config.organizer_code
    return replace(config, earlier_codes=codes, host_page=False)


def _listen_nearby(config: Config) -> list[socket.socket]:
    """Whoever double-clicks cannot choose another port."""
    for port in range(config.port, config.port + _PORTS_TRIED * (config.port == DEFAULT_PORT)):
        with suppress(HostError):
            return listen(config.host, port)
    return listen(config.host, config.port)


async def _serve(
    config: Config, db: Database, sockets: list[socket.socket], tls: ssl.SSLContext
) -> Path | None:
    """Gives a backup that is to be restored."""
    bound_ip = sockets[0].getsockname()[0]
    networks = Networks(bound_ip, config.port)
    with trio.open_signal_receiver(*_STOP_SIGNALS) as signals:
        async with open_bot_runner() as bot_runner, trio.open_nursery() as nursery:
            with explained(config.data / FILE_NAME):
                server, chores = Server(config, db, bot_runner, nursery), Chores(nursery)
            server.entrance.set_addresses(networks.addresses)
            gateway, desk = _gateway(config, bound_ip, chores), server.desk
            capacity = connection_capacity()
            listener = Listener(server.new_router, gateway, capacity, tls, config.proxies)
            for sock in sockets:
                nursery.start_soon(listener.accept_from, sock)
            nursery.start_soon(check_in_the_background, config.data)
            if config.discovery:
                chores.start(
                    discovery.answer_probes, config, server.online.people.values(), networks
                )
            chores.start(networks.watch, partial(_moved, config, server))
            chores.start(desk.awake.run)
            chores.start(desk.backups.run)
            if config.child:
                nursery.start_soon(_stop_with_parent)
            nursery.start_soon(_stop_on_a_signal, signals, desk.stop_wanted)
            _announce(config, networks, len(server.tables.by_number))
            await desk.stop_wanted.wait()
            await _log_debts(db, server)
            listener.say_goodbye()
            with suppress(Refusal, OSError):
                await desk.backups.after_the_night()
            nursery.cancel_scope.cancel()
    return desk.to_restore


async def _stop_on_a_signal(signals: AsyncIterator[int], stop_wanted: trio.Event) -> None:
    await anext(signals)
    stop_wanted.set()


def _announce(config: Config, networks: Networks, tables: int) -> None:
    bound, link = networks.bound, ""
    if config.web and not config.child and (bound.is_loopback or bound.is_unspecified):
        ip = str(bound) if bound.is_loopback else "127.0.0.1" if bound.version == 4 else "::1"
        address = f"[{ip}]:{config.port}" if ":" in ip else f"{ip}:{config.port}"
        link = page.host_link(address, config.organizer_code)
        with suppress(OSError):
            (config.data / page.NOTE).write_text(address, "ascii")
    if config.host_page and link:
        page.open_in_browser(link)
    with suppress(OSError):  # nobody is reading the output
        if config.child:
            print(CHILD_READY, config.port, flush=True)
        else:
            greet(config, networks.addresses, link)
            log.info("Games are kept in %s (open tables: %d)", config.data, tables)


def _moved(config: Config, server: Server, addresses: tuple[str, ...]) -> None:
    server.entrance.set_addresses(addresses)
    tell_of_move(config, addresses)


def _gateway(config: Config, bound_ip: str, chores: Chores) -> Gateway | None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_ip, bound_ip)
    settings = GatewayConfig(
        host, config.port, config.gateway_key, config.web_names, config.public_url, config.proxies
    )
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
