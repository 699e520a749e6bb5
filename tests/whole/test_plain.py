"""The line-by-line client, through pipes and on a terminal."""

import asyncio
import re
import subprocess
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from loba_client.model.actions import Action
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu
from loba_client.net import tutor
from loba_client.plain.commands import Commands
from loba_client.plain.console import Console
from loba_common import Discard, EndTurn, MoveTop, Swap, apply, view_of
from loba_protocol.lobby import Join, ListTables, Terms, Watch
from loba_protocol.tables import Left
from tests.support.display import PATIENCE_SECONDS, in_asyncio, skip
from tests.support.home import home  # noqa: F401
from tests.support.pty_client import COMMAND, PtyClient
from tests.support.real_server import RealServer, environment
from tests.support.scenes import played_game
from tests.support.stage import WELCOME, Deaf, offline_client, position, table_for
from tests.support.texts import catalogue


class Piped:
    def __init__(self, process):
        self.process, self.output = process, ""

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def until(self, pattern):
        """Reads on to the next line that matches."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while line := (await self.process.stdout.readline()).decode():
                self.output += line
                if found := re.search(pattern, line):
                    return found
        raise AssertionError(f"{pattern!r} never came:\n{self.output}")


@asynccontextmanager
async def piped(*flags):
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment()
    )
    try:
        yield Piped(process)
        process.stdin.close()
        assert await asyncio.wait_for(process.wait(), PATIENCE_SECONDS) == 0
    finally:
        if process.returncode is None:
            process.kill()


def script(*lines, flags=("--tutorial",)):
    typed = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(
        [*COMMAND, *flags],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env=environment(),
        timeout=PATIENCE_SECONDS,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


_PROMPT = r"(Your turn|Type 'meld')|Type '(ready)'|(Which play)|Type 'rematch'"


@pytest.mark.parametrize("preset", ["basic", "argentina"])
@in_asyncio
async def test_a_pipe_plays_a_whole_game_and_looks_back_on_it(tmp_path, preset):
    with RealServer(tmp_path / "server") as server:
        async with piped(server.address) as client:
            client.type("Ana", f"new {preset} max-hands = 2 stake=3", "bot easy", "start")
            while (prompt := await client.until(_PROMPT)).lastindex:
                if prompt[1]:
                    client.type("hint")
                    await client.until("Hint: ")
                    client.type((await client.until("Type: (.*)"))[1])
                else:
                    client.type(prompt[2] or "1")
            await client.until("Deals verified")
            client.type(
                "standings", "games", "replay 1", "next 2", "back", "jump 2", "sheet", "leave"
            )
            for line in (
                "Ana: 1 game, .* chips .3",
                "#1 .* beat",
                "Step 3",
                "Step 2",
                "bot holds",
                "Hand 2: .* dealt",
                r"Hand 1: Ana: -?\d+.*, total -?\d+, ",
                "lobby",
            ):
                await client.until(line)
            assert "\x1b" not in client.output


def test_a_menu_that_opens_ahead_of_an_answer_does_not_let_a_script_run_on():
    client = offline_client("--plain")
    client.session.connected(Deaf())
    console = Console(client)
    client.open(Menu("pad", "", lambda: [Action("more", print)]))
    client.session.outbox.send(ListTables())
    assert not console._ready_for_a_line()
    client.session.outbox.accepted(1)
    assert console._ready_for_a_line()


def test_what_is_ambiguous_gets_a_question_and_a_typo_gets_a_suggestion():
    output = script("drwa", "draw", "discard 4", "spades", "meld 4♣, 4H 4", "discard 9s", "x")
    for told in (
        "There is no command 'drwa'. Try 'draw'.",
        "Which 4 do you mean?\n1. 4s\n2. 4h\n3. 4c\n",
        "none of the numbers, so nothing was done",
        "you melded 4",
        "You do not hold 9s.",
        "Name exactly one card",
    ):
        assert told in output
    assert "you threw" not in output


def test_each_language_is_spoken_and_the_input_may_end_at_any_time():
    output = script("lang ru", "ы", "lang es", "mano", "x" * 100_000, "rules", "table", "help")
    assert "вы вытянули Ks" in output
    assert "Tu mano: 2s 4s Ks" in output
    assert output.count("No existe el comando") == 1


@in_asyncio
async def test_a_terminal_has_completion_and_history():
    async with PtyClient("--tutorial", "--plain") as client:
        await client.until(r"Type: draw *\n> ")
        await client.type("dr\t")
        await client.until("> draw")
        await client.press("enter")
        await client.until(r"Type: meld .*\n> ")
        await client.press("up")
        await client.until(r"Type: meld .*\n> draw")


def test_flags_for_a_new_solo_game_ask_before_the_saved_one_is_given_up():
    script("hand", flags=("--solo", "--bots=1"))

    @in_asyncio
    async def table_after(answer):
        async with piped("--solo", "--bots=3") as client:
            await client.until("You have an unfinished game")
            client.type(answer, "table")
            return (await client.until(r"^table (\d)"))[1], client.output

    assert table_after("1")[0] == "1"
    number, output = table_after("2")
    assert (number, "Type 'new'" in output) == ("2", False)


def at_a_question(capsys):
    game = position("Kc joker", melds=["5h 6h 7h"], phase="play")
    console = Console(client := offline_client("--no-alerts"))
    client.session.connected(wire := Deaf())
    for message in (replace(WELCOME, table=1), table_for(game), view_of(game, 0)):
        client.session.receive(message)
    console.obey("lay joker")
    assert "Which play" in capsys.readouterr().out
    sent = []
    wire.send = lambda request, **_: sent.append(request)
    return game, client, console, sent


SHEET, SWAPS = {"turn": "sheet"}, {"joker_swap": "yes"}


@pytest.mark.parametrize(
    ("options", "phase", "line", "expected"),
    [
        (SHEET, "draw", "flip", MoveTop("discard")),
        (SHEET, "draw", "bury", MoveTop("bottom")),
        (SHEET, "draw", "take", "nobody draws"),
        (SHEET, "play", "pass", EndTurn()),
        (SHEET, "play", "discard Kc", "only after a play"),
        (SWAPS, "draw", "flip", "for the rule sheet's turn"),
        (SWAPS, "play", "swap 6d", Swap(1, "6d")),
        (SWAPS, "play", "cambiar 6d en b", Swap(1, "6d")),
        (SWAPS, "play", "swap Kc", "No joker on the table stands for Kc"),
        ({}, "play", "swap 6d", "cannot be swapped for"),
    ],
)
def test_the_commands_of_house_rules(capsys, options, phase, line, expected):
    game = position("Kc 6d", melds=["4s 4h 4c", "5d joker 7d"], phase=phase, options=options)
    console, sent = Console(client := offline_client("--no-alerts")), []
    client.session.connected(wire := Deaf())
    for message in (replace(WELCOME, table=1), table_for(game), view_of(game, 0)):
        client.session.receive(message)
    wire.send = lambda request, **_: sent.append(request)
    console.obey(line)
    if isinstance(expected, str):
        assert expected in capsys.readouterr().out and not sent
    else:
        assert sent == [expected]


def test_the_form_is_filled_in_by_numbers_and_an_empty_line_calls_a_question_off(capsys):
    console, sent = Console(client := offline_client("--no-alerts")), []
    client.session.connected(wire := Deaf())
    client.session.receive(WELCOME)
    wire.send = lambda request, **_: sent.append(request)
    for line in ("options", "1", "2", "many", "", "3", "25", "5"):
        console.obey(line)
    assert "3. Stake, in chips: 25, changed" in capsys.readouterr().out
    assert [(c.preset, c.rules["stake"], c.rules["max_hands"]) for c in sent] == [
        ("argentina", 25, 0)
    ]


@pytest.mark.parametrize(
    ("line", "request_"), [("join 7", Join(7, Terms())), ("watch 7", Watch(7))]
)
def test_a_table_may_be_named_before_the_lobby_has_heard_of_it(line, request_):
    console, sent = Console(client := offline_client("--no-alerts")), []
    client.session.connected(wire := Deaf())
    client.session.receive(WELCOME)
    wire.send = lambda request, **_: sent.append(request)
    console.obey(line)
    assert sent == [request_]


def test_an_answer_that_comes_after_the_game_has_moved_on_does_nothing(capsys):
    game, client, console, sent = at_a_question(capsys)
    client.session.receive(view_of(apply(game, 0, Discard("Kc")), 0))
    console.obey("1")
    assert "The game has moved on" in capsys.readouterr().out
    assert sent == []


def test_a_command_typed_at_a_question_is_obeyed(capsys):
    _, client, console, sent = at_a_question(capsys)
    console.obey("discard Kc")
    assert (sent, client.dialog) == ([Discard("Kc")], None)


@in_asyncio
async def test_the_argentina_lessons_can_be_typed_and_the_table_recalls_the_pile(
    capsys, monkeypatch
):
    monkeypatch.setattr(tutor, "PACE_SECONDS", 0)
    console = Console(client := offline_client("--tutorial", "--no-alerts"))
    teaching, output = asyncio.create_task(tutor.Tutor(client, "argentina").run()), ""
    while not (client.lesson and client.lesson.topic == "ar_at_once"):
        await asyncio.sleep(0)
        output += (new := capsys.readouterr().out)
        for command in re.findall("Type: (.*)", new):
            console.obey("table")
            console.obey(command)
    teaching.cancel()
    console.obey("sheet")
    assert "took 7c" in output
    assert "Meld b: joker 9d 10d Jd" in output
    assert "Under the discard, newest first: 8s 4d 10h" in output
    assert "you: 68, total 68 (back in on 47)" in capsys.readouterr().out


@in_asyncio
async def test_a_replay_follows_one_player_and_runs_until_the_next_command(capsys):
    console = Console(client := offline_client("--no-alerts"))
    client.open(replay := Replay(played_game()))
    console.obey("next")
    capsys.readouterr()
    console.obey("follow maximiliano paz")
    assert re.findall("(.*) holds", capsys.readouterr().out) == ["Maximiliano Paz"]
    console.obey("auto fast")
    for at in (2, 3):
        skip(1)
        while replay.at < at:
            await asyncio.sleep(0)
    console.obey("back")
    assert (replay.at, replay.running) == (2, False)


def test_every_command_that_the_spanish_prompts_name_is_understood():
    commands = Commands(offline_client(), print)
    texts = catalogue("es", "plain")
    named = {
        quoted
        for key, text in texts.items()
        if key.startswith("plain.")
        for quoted in re.findall(r"'(\w+)[\w ]*'", text)
    }
    assert {"robar", "reenganche", "revancha"} <= named
    translated = named - set(re.findall(r"\w+", " ".join(catalogue("en", "plain").values())))
    assert [word for word in translated if not commands.knows(word)] == []


def test_a_required_question_outlasts_a_change_of_place_and_a_command(capsys):
    _, client, console, sent = at_a_question(capsys)
    answers = []
    items = [Action("only", lambda: answers.append("given"), "Only this")]
    client.open(Menu("must", "Must", lambda: items, required=True))
    client.session.receive(Left("closed"))
    console.obey("tables")
    console.obey("1")
    assert (answers, type(sent[-1])) == (["given"], ListTables)
