"""Programs and scripts that were written against a release keep working."""

import re
import runpy
import subprocess
import sys
import tomllib
from importlib import import_module

from tests.support.piped_client import PipedClient, account
from tests.support.real_server import PATIENCE_SECONDS, ROOT, RealServer, environment


def python(*arguments, root=ROOT):
    return subprocess.check_output(
        [sys.executable, *map(str, arguments)],
        cwd=root,
        env=environment(root),
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
    )


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_documented_example_plays_the_same_game(release):
    (example,) = re.findall(r"```python\n(.*?)```", text_of(release / "docs/architecture.md"), re.S)
    program = f"{example}\nprint(game.winner, game.awaited, view_of(game, None).scores, game.log)"
    assert python("-c", program) == python("-c", program, root=release)


def test_the_example_bot_plays_a_game(release, tmp_path):
    with RealServer(tmp_path) as server:
        assert "wins" in python(release / "docs/example_bot.py", "127.0.0.1", server.port, "Old")


def test_the_entry_points_and_the_commands_of_run_py_are_the_same(release):
    old, new = (tomllib.loads(text_of(root / "pyproject.toml")) for root in (release, ROOT))
    assert old["project"]["scripts"].items() <= new["project"]["scripts"].items()
    assert set(old["project"]["optional-dependencies"]) <= {
        *new["project"]["optional-dependencies"]
    }
    for target in old["project"]["scripts"].values():
        module, function = target.split(":")
        assert callable(getattr(import_module(module), function))
    old, new = (runpy.run_path(str(root / "run.py"))["COMMANDS"] for root in (release, ROOT))
    assert set(old) <= set(new)


def flags_in(text):
    return set(re.findall(r"(?<=[\"\s\[])--[a-z][a-z-]*[a-z]", text))


def test_the_server_takes_every_flag(release, tmp_path):
    rules = release / "docs/house-rules.toml"
    flags = f"--host 127.0.0.1 --port 0 --data {tmp_path} --name Club --password x --rules {rules}"
    flags += " --bot-delay 0.1 --grace 5 --no-discovery --no-web --web-name club.lan --child"
    old = flags_in(text_of(release / "server/loba_server/cli.py"))
    assert old - flags_in(f" {flags}") == {"--version", "--out"}
    assert python("-m", "loba_server", "--version").startswith("loba-server ")
    started = subprocess.run(
        [sys.executable, "-m", "loba_server", *flags.split()],
        input=b"",
        stdout=subprocess.PIPE,
        env=account(tmp_path),
        timeout=PATIENCE_SECONDS,
        check=True,
    )
    assert re.search(rb"^listening \d+", started.stdout, re.M)


def test_the_client_takes_every_flag(release, tmp_path):
    rules = release / "docs/house-rules.toml"
    solo = "--solo --name Ana --lang ES --plain --ascii --no-alerts --preset Friday --bots 3"
    solo += f" --level easy --hands 2 --data {tmp_path / 'solo'} --rules {rules} --bot-delay 0"
    runs = {
        solo: (["table"], "Coipo"),
        "--host-game --port 0 --password x --lang en": (["quit", "2"], "lobby"),
        "--tutorial": (["hand"], "Your hand"),
    }
    old = flags_in(text_of(next(release.glob("client/**/options.py"))))
    assert old <= flags_in(python("-m", "loba_client", "--help"))
    assert python("-m", "loba_client", "--version").startswith("loba-client ")
    for flags, (typed, expected) in runs.items():
        with PipedClient(tmp_path, *flags.split()) as client:
            client.type(*typed)
            client.until(expected)


def test_the_arena_takes_every_flag(release):
    flags = "easy normal --preset argentina --option max_hands=1 --games 4 --seed a --jobs 1"
    assert flags_in(text_of(release / "server/loba_server/bots/arena.py")) == flags_in(flags)
    assert python("-m", "loba_server.bots.arena", *flags.split()).startswith("4 games on 2 deals")
