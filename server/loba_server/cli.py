"""The `loba-server` command."""

import argparse
import io
import os
import re
import sys
import time
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from loba_common.refusal import Refusal
from loba_protocol import DEFAULT_PORT, ORGANIZER_VARIABLE, PASSWORD_VARIABLE, __version__
from loba_protocol.errors import error_for
from loba_protocol.hosting import CLUB_NAME_CHARS, BackupReport
from loba_protocol.text import clean
from loba_server.config import DEFAULT_BOT_DELAY, DEFAULT_GRACE, Config, HostError, Presets
from loba_server.hosting import backups
from loba_server.hosting.page import open_the_running_one
from loba_server.logs import logging_to
from loba_server.serve import serve
from loba_server.storage.errors import explained
from loba_server.storage.opening import FolderInUseError


def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 5 and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 86400:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 86400")


def _host(text: str) -> str:
    # An unset shell variable must not open the server to the whole network.
    if host := text.strip("[] "):
        return host
    raise argparse.ArgumentTypeError("the address is empty")


def _web_name(text: str) -> str:
    with suppress(UnicodeError):
        name = text.strip().rstrip(".").encode("idna").decode().lower()
        if re.fullmatch(r"[a-z0-9_.-]{1,253}", name):
            return name
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a name like loba.lan, with no http:// or port"
    )


def _public_url(text: str) -> str:
    with suppress(ValueError, argparse.ArgumentTypeError):
        parts = urlsplit(text.strip() if "//" in text else f"https://{text.strip()}")
        if parts.scheme == "https" and not (parts.path.strip("/") or parts.query or parts.username):
            port = "" if parts.port in (None, 443) else f":{parts.port}"
            return f"https://{_web_name(parts.hostname or '')}{port}"
    raise argparse.ArgumentTypeError(
        f"{text!r} is not an address like https://loba.example.org, with nothing after the name"
    )


def _proxy(text: str) -> str:
    try:
        return str(ip_address(text.strip("[] ")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IP address like 127.0.0.1") from None


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="loba-server",
        description="Host games of Loba for friends on your network. It needs no options: it "
        "prints the address for friends to open, and keeps every game when it is stopped.",
    )
    add = parser.add_argument
    add("--host", type=_host, help="listen on this address only (default: all of this machine's)")
    add("--port", type=_port, default=DEFAULT_PORT, help="default: %(default)s; 0 for any")
    add(
        "--data",
        type=_path,
        default=platformdirs.user_data_path("loba", appauthor=False) / "server",
        metavar="DIR",
        help="where games and standings are kept (default: %(default)s)",
    )
    add("--name", help="what players see in a list of servers (default: this machine's name)")
    add("--password", help=f"ask players for this password (default: ${PASSWORD_VARIABLE})")
    add("--rules", type=_path, metavar="FILE", help="a TOML file of house presets")
    add(
        "--bot-delay",
        type=_seconds,
        default=DEFAULT_BOT_DELAY,
        metavar="SECONDS",
        help="the pause before each move of a bot (default: %(default)s)",
    )
    add(
        "--grace",
        type=_seconds,
        default=DEFAULT_GRACE,
        metavar="SECONDS",
        help="how long a player may be away before a bot stands in (default: %(default)g)",
    )
    add("--no-discovery", action="store_true", help="do not answer clients that search the LAN")
    add("--no-web", action="store_true", help="do not serve the game to browsers")
    add(
        "--web-name",
        type=_web_name,
        action="append",
        default=[],
        metavar="NAME",
        help="one more name by which browsers may reach this machine; may be repeated",
    )
    add("--public-url", type=_public_url, metavar="URL", help="its https:// address behind a proxy")
    add(
        "--proxy",
        type=_proxy,
        action="append",
        default=[],
        metavar="IP",
        help="where that proxy connects from; may be repeated",
    )
    add("--host-page", action="store_true", help="open the host's page, also of a running server")
    add("--child", action="store_true", help=argparse.SUPPRESS)
    add("--version", action="version", version=f"%(prog)s {__version__}")

    commands = parser.add_subparsers(dest="command", metavar="[export|backup|restore]")
    export = commands.add_parser(
        "export",
        prog="loba-server export",
        help="write the club's results for a spreadsheet",
        description="Write loba.xlsx, with sheets of standings, seasons, games, debts, tournaments "
        "and ratings, and each of the six as a CSV and a JSON file. The server may be running.",
    )
    text = "write all of the club to one file, also while games go on"
    backup = commands.add_parser("backup", prog="loba-server backup", help=text, description=text)
    backup.add_argument("--out", type=_path, default=".", metavar="FILE", help="default: here")
    text = "check a backup and take it up, putting the present data aside"
    restore = commands.add_parser(
        "restore", prog="loba-server restore", help=text, description=text
    )
    restore.add_argument("file", type=_path)
    for add in (backup.add_argument, restore.add_argument, export.add_argument):
        add(
            "--data",
            type=_path,
            default=argparse.SUPPRESS,
            metavar="DIR",
            help="the server's folder",
        )
    add("--out", type=_path, default="loba-export", metavar="DIR", help="default: %(default)s")
    return parser


def _config(args: argparse.Namespace) -> Config:
    presets = Presets()
    if args.rules:
        from loba_server.house_rules import read_house_rules

        presets = read_house_rules(args.rules)
    password = os.environ.get(PASSWORD_VARIABLE) if args.password is None else args.password
    if args.password == "" or (password and password != clean(password)):
        raise HostError("The password is empty, or has characters that players could not type.")
    if bool(args.public_url) != bool(args.proxy):
        raise HostError("--public-url and --proxy go together: the address, and what serves it.")
    if args.no_web and (args.public_url or args.host_page):
        raise HostError("--public-url and --host-page need the pages that --no-web turns off.")
    return Config(
        data=args.data,
        host=args.host,
        port=args.port,
        name=clean(args.name or "")[:CLUB_NAME_CHARS],
        fixed=("name",) * bool(args.name) + ("password",) * bool(password),
        public_url=args.public_url or "",
        proxies=tuple(args.proxy),
        host_page=args.host_page,
        bot_delay=args.bot_delay,
        grace=args.grace,
        password=password,
        presets=presets,
        discovery=not args.no_discovery,
        child=args.child,
        web=not args.no_web,
        web_names=tuple(args.web_name),
        # Taken out, so that no child of ours inherits it.
        organizer_code=os.environ.pop(ORGANIZER_VARIABLE, "") if args.child else "",
    )


def _back_up(args: argparse.Namespace) -> str:
    name = time.strftime(f"loba-%Y-%m-%d-%H%M%S{backups.SUFFIX}")
    report = backups.back_up(args.data, args.out / name if os.path.isdir(args.out) else args.out)
    return (
        f"{report.file.path} has {_holdings(report)}. Keep it private: it has the club's secrets."
    )


def _restore(args: argparse.Namespace) -> str:
    try:
        with explained(args.data / "restore"):
            report, aside = backups.restore(args.file, args.data)
    except Refusal as refusal:
        raise HostError(f"{args.file}: {error_for(refusal).message}") from None
    except FolderInUseError:
        raise HostError("The server is running. Stop it, or restore on the host's page.") from None
    return f"Restored {_holdings(report)}." + (f" What was there is in {aside}" if aside else "")


def _holdings(report: BackupReport) -> str:
    return f"the club (people: {report.people}, finished games: {report.games})"


def _serve_or_show(config: Config) -> None:
    try:
        serve(config)
    except FolderInUseError:
        if not config.host_page:
            raise
        open_the_running_one(config.data)


def main() -> None:
    args = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        if args.command == "export":
            from loba_server.club.export import export
            from loba_server.tournaments.export import write_tournaments

            print(*export(args.data, args.out, write_tournaments), sep="\n")
        elif args.command:
            print(_back_up(args) if args.command == "backup" else _restore(args))
        else:
            # The client that runs a child needs its terminal for the game.
            with logging_to(args.data if args.child else None):
                _serve_or_show(_config(args))
    except HostError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
