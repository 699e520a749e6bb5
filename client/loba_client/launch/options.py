"""The command line of `loba-client`."""

import argparse
import os
from typing import get_args

from loba_client.model.lobby.solo import GAMES, SOLO_BOTS, SoloWishes
from loba_client.model.session.context import Venue
from loba_client.texts import LANGUAGES
from loba_common.advice import Level
from loba_common.rules import MAX_SEATS
from loba_protocol import PASSWORD_VARIABLE, __version__

# Passed on as they are to the server that `--solo` or `--host-game` starts.
SERVER_FLAGS = {
    "--data": ("DIR", "where the games are kept"),
    "--rules": ("FILE", "a TOML file of house presets"),
    "--bot-delay": ("SECONDS", "the pause before each move of a bot"),
    "--port": ("PORT", "the port for --host-game (default: 7777)"),
}


class Options(argparse.Namespace):
    address: list[str]
    solo: bool
    host_game: bool
    tutorial: bool
    name: str | None
    password: str | None
    code: str | None
    organizer: str | None
    web: bool
    lang: str | None
    plain: bool
    ascii: bool
    no_alerts: bool
    preset: str | None
    bots: int | None
    level: Level | None
    hands: int | None
    data: str | None
    port: str | None

    @property
    def venue(self) -> Venue:
        if self.solo or self.tutorial:
            return "solo" if self.solo else "tutorial"
        return "hosting" if self.host_game else "visiting"

    @property
    def solo_wishes(self) -> SoloWishes:
        return SoloWishes(self.preset, self.bots, self.level, self.hands)

    @property
    def server_flags(self) -> list[str]:
        given = {flag: getattr(self, flag[2:].replace("-", "_")) for flag in SERVER_FLAGS}
        return [f"{flag}={value}" for flag, value in given.items() if value is not None]


def parse_options(arguments: list[str] | None = None) -> Options:
    parser = argparse.ArgumentParser(
        prog="loba-client",
        usage="%(prog)s [ADDRESS] [FLAGS]",
        description="Play Loba, the Argentine rummy. With no address, it looks for a server on "
        "your network. New to the game? Start with --tutorial.",
    )
    parser.add_argument("address", nargs="*", help="the server, as host or host:port")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--solo", action="store_true", help="play against bots, or resume that game")
    add("--host-game", action="store_true", help="start a server for friends, and play on it")
    add("--tutorial", action="store_true", help="learn the game in five minutes")
    add = parser.add_argument
    add("--name", help="your name at the table")
    add("--password", help=f"the server's password (default: ${PASSWORD_VARIABLE})")
    add("--code", help="take over from your other device, with the code that it shows")
    add("--organizer", metavar="CODE", help="run the night, with the code that the server printed")
    add("--lang", type=str.lower, choices=LANGUAGES, help="default: as saved, or the system's")
    add("--plain", action="store_true", help="line by line, for screen readers and pipes")
    add("--ascii", action="store_true", help="for a terminal without UTF-8")
    add("--no-alerts", action="store_true", help="no bell or window title on your turn")
    add("--version", action="version", version=f"%(prog)s {__version__}")
    add = parser.add_argument_group(
        "a new --solo game, in place of the remembered choices"
    ).add_argument
    add("--web", action="store_true", help="play it in the browser")
    add("--preset", type=str.lower, help="basic, argentina, sheet or your own; also for --tutorial")
    add("--bots", type=int, choices=range(1, MAX_SEATS), help=f"default: {SOLO_BOTS}")
    add("--level", choices=get_args(Level), help="default: normal")
    add("--hands", type=int, metavar="N", help="the game's length; 0 plays to the last one in")
    add = parser.add_argument_group("the server of --solo or --host-game").add_argument
    for flag, (metavar, text) in SERVER_FLAGS.items():
        add(flag, metavar=metavar, help=text)

    options = parser.parse_intermixed_args(arguments, Options())
    options.password = options.password or os.environ.get(PASSWORD_VARIABLE)
    own_server = options.solo or options.host_game
    if options.address and (own_server or options.tutorial):
        parser.error("an address does not go with --solo, --host-game or --tutorial")
    if options.web and not options.solo:
        parser.error("--web goes with --solo; for any other game, open its address in a browser")
    if options.solo and options.port:
        parser.error("--port goes with --host-game; a solo game takes any free one")
    if options.tutorial and options.preset not in (None, *GAMES):
        parser.error(f"the tutorial teaches these presets: {', '.join(GAMES)}")
    taught = options.preset if options.tutorial else None
    if options.solo_wishes != SoloWishes(taught) and not options.solo:
        parser.error("--preset, --bots, --level and --hands go with --solo")
    if options.server_flags and not own_server:
        flag = options.server_flags[0].partition("=")[0]
        parser.error(f"{flag} goes with --solo or --host-game; to join a server, give host:port")
    return options
