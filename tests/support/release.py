"""Released versions, out of git's history, to store data with and to take examples from."""

import csv
import io
import json
import os
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pytest

from tests.support.real_server import COMMAND, environment

FIRST, SECOND = "a6ca002", "57031d6"  # with schema 1, and with schema 2


def unpack(commit, folder):
    command = ["git", "archive", "--format=zip", commit]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Gives the folder that holds a commit's files."""

    @cache
    def unpacked(commit):
        try:
            unpack(commit, folder := tmp_path_factory.mktemp(commit, numbered=False))
        except (OSError, subprocess.CalledProcessError) as error:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"This needs git and a full clone, with commit {commit}: {error}")
        return folder

    return unpacked


@pytest.fixture(scope="session", params=[FIRST, SECOND])
def release(request, unpacked):
    return unpacked(request.param)


def exported(root, data, out):
    command = [*COMMAND, "export", f"--data={data}", f"--out={out}"]
    subprocess.run(command, env=environment(root), check=True)
    texts = (path for path in out.iterdir() if path.suffix != ".xlsx")
    files = {path.name: path.read_text(encoding="utf-8-sig") for path in texts}
    return {
        name: json.loads(text) if name.endswith("json") else list(csv.reader(text.splitlines()))
        for name, text in files.items()
    }


def leaves(value, path=()):
    """Each plain value with the way to it, so that added fields and columns do not matter."""
    if not isinstance(value, dict | list):
        return {(path, value)}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, child in children for leaf in leaves(child, (*path, key))}
