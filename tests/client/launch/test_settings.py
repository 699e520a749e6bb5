import json
import stat
import sys

import pytest

from loba_client.launch.settings_file import SettingsFile
from loba_client.model.session.settings import Settings
from loba_client.net.tokens import Tokens
from tests.support.display import in_asyncio
from tests.support.stage import Stage, position

# Every later release must read this whole.
VERSION_1 = """{"version": 1, "name": "Ñata", "language": "es", "order": "rank",
"last_server": "10.0.0.2:7777", "alerts": false}"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.json"


def opened(path):
    warnings = []
    return SettingsFile(path, lambda phrase: warnings.append(phrase.key)), warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_is_read(path, encoding):
    path.write_text(VERSION_1, encoding=encoding)
    settings, warnings = opened(path)
    assert settings.now == Settings(1, "Ñata", "es", "rank", "10.0.0.2:7777", False)
    assert warnings == []


def test_a_choice_may_be_typed_in_any_case(path):
    path.write_text('{"language": "ES", "order": " Rank"}')
    assert opened(path)[0].now == Settings(language="es", order="rank")


def test_two_clients_keep_each_others_changes_and_unknown_fields(path):
    path.write_text('{"later": [1]}')
    (one, _), (other, _) = opened(path), opened(path)
    one.remember(name="Ana")
    other.remember(order="melds")
    assert json.loads(path.read_text()) == {
        "later": [1],
        "version": 1,
        "name": "Ana",
        "order": "melds",
    }


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (b"", "file.damaged"),
        (b"\xff\x00{", "file.damaged"),
        (b"[]", "file.damaged"),
        (b"[" * 60_000, "file.damaged"),
        (b'{"order": "colour"}', "file.damaged"),
        (b'{"language": "xx"}', "file.damaged"),
        (b'{"version": "1"}', "file.damaged"),
        (b'{"version": 2, "name": {}}', "file.newer"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_gets_one_warning_and_is_left_alone(path, content, warning):
    path.write_bytes(content)
    settings, warnings = opened(path)
    settings.remember(name="Ana")
    assert (settings.now, warnings) == (Settings(name="Ana"), [warning])
    assert path.read_bytes() == content


def test_a_read_only_file_is_used_and_left_alone(path):
    path.write_text(VERSION_1, encoding="utf-8")
    path.chmod(0o400)
    settings, warnings = opened(path)
    settings.remember(order="suit")
    assert (settings.now.name, settings.now.order) == ("Ñata", "suit")
    assert (warnings, path.read_text(encoding="utf-8")) == (["file.unwritable"], VERSION_1)


@in_asyncio
async def test_play_goes_on_after_the_warning(home):
    (home / "config" / "loba").mkdir(parents=True)
    (home / "config" / "loba" / "settings.json").write_text("{")
    async with Stage(position("6s 7s")) as stage:
        assert "settings cannot be read" in stage.status
        await stage.press("s")
        assert len(stage.moves) == 1


@in_asyncio
async def test_the_order_of_the_hand_is_remembered():
    async with Stage(position("9s 2h")) as stage:
        assert "9♠│ │ 2♥" in stage.text
        await stage.press("o")
    async with Stage(position("9s 2h")) as stage:
        assert "2♥│ │ 9♠" in stage.text


def test_tokens_are_private_and_kept_for_each_server_and_name(tmp_path):
    tokens = Tokens(tmp_path / "tokens", pytest.fail)
    for place in [("aa", "Ana"), ("aa", "../Beto"), ("bb", "Ana")]:
        tokens.save(*place, " ".join(place))
    assert tokens.load("aa", "ana") == "aa Ana"
    assert tokens.load("aa", "../Beto") == "aa ../Beto"
    assert tokens.load("bb", "../Beto") is None
    modes = [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*") if path.is_file()]
    assert modes == [0o666 if sys.platform == "win32" else 0o600] * 3
