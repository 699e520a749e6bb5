"""The manual agrees with the code, and with itself."""

import re

import pytest

from loba_client.launch.options import parse_options
from loba_protocol import __version__
from tests.support.real_server import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
        assert anchor in ("", *anchors)


def test_the_map_has_every_folder_of_the_source_and_no_file_that_is_not_there():
    rows = re.findall(r"^\| `(\S+/)` \| (.*)", text_of(ROOT / "docs/architecture.md"), re.M)
    named = [
        ROOT / at / name for at, text in rows for name in re.findall(r"`(\w+(?:/|\.py))`", text)
    ]
    assert [path for path in named if not path.exists()] == []
    folders = {path.parent for path in ROOT.glob("*/loba_*/**/*.py") if path.stem != "__init__"}
    assert folders and folders <= {*named, *(ROOT / at for at, _ in rows)}


def test_the_example_of_the_public_surface_plays_a_game():
    (example,) = re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs/architecture.md"), re.S)
    exec(example, names := {})
    assert names["game"].winner in range(3)


def test_every_flag_of_the_client_is_explained(capsys):
    with pytest.raises(SystemExit):
        parse_options(["--help"])
    flags = set(re.findall(r"--[a-z][a-z-]+[a-z]", capsys.readouterr().out))
    explained = set(re.findall(r"--[a-z-]+", text_of(ROOT / "docs/playing.md")))
    assert flags - explained == {"--help", "--version"}


def test_the_changelog_opens_with_this_release():
    assert re.findall(r"^## (.*)", text_of(ROOT / "CHANGELOG.md"), re.M)[0] == __version__
