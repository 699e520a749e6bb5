"""The first release, out of git's history, to run beside today's code.

def test_an_old_client_still_plays(release, tmp_path):
    with RealServer(tmp_path / "data") as server:  # an old server: root=release
        with PipedClient(tmp_path, server.address, "--name=Ana", root=release) as old:
            old.type("new max_hands=1", "bot", "start")
            old.play_to_the_end()
"""

import io
import os
import subprocess
import zipfile
from pathlib import Path

import pytest

COMMIT = "a6ca002"


def unpack(folder):
    command = ["git", "archive", "--format=zip", COMMIT]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The folder that holds its files."""
    folder = tmp_path_factory.mktemp("release")
    try:
        unpack(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"The first release needs git and a full clone, with commit {COMMIT}: {error}")
    return folder
