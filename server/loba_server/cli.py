"""The `loba-server` command."""

import argparse
import io
import os
import re
import socket
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from loba_protocol import DEFAULT_PORT, ORGANIZER_VARIABLE, PASSWORD_VARIABLE, __version__
from loba_protocol.text import clean
from loba_server.config import DEFAULT_BOT_DELAY, DEFAULT_GRACE, Config, HostError, Presets
from loba_server.logs import logging_to
from loba_server.serve import serve

_NAME_CHARS = 32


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
    add("--child", action="store_true", help=argparse.SUPPRESS)
    add("--version", action="version", version=f"%(prog)s {__version__}")

    export = parser.add_subparsers(dest="command", metavar="[export]").add_parser(
        "export",
        prog="loba-server export",
        help="write the club's results for a spreadsheet",
        description="Write loba.xlsx, with sheets of standings, seasons, games, debts, tournaments "
        "and ratings, and each of the six as a CSV and a JSON file. The server may be running.",
    )
    add = export.add_argument
    add("--data", type=_path, default=argparse.SUPPRESS, metavar="DIR", help="the server's folder")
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
    return Config(
        data=args.data,
        host=args.host,
        port=args.port,
        name=clean(args.name or socket.gethostname())[:_NAME_CHARS],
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


def main() -> None:
    args = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        if args.command == "export":
            from loba_server.club.export import export
            from loba_server.tournaments.export import write_tournaments

            print(*export(args.data, args.out, write_tournaments), sep="\n")
        else:
            # The client that runs a child needs its terminal for the game.
            with logging_to(args.data if args.child else None):
                serve(_config(args))
    except HostError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
