"""run.py works in a folder whose name is not ASCII."""

import runpy
import shutil
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support.real_server import ROOT


def test_the_installed_paths_read_the_same_in_every_encoding(tmp_path):
    root = tmp_path / "José Álvarez"
    for name in ("common", "protocol", "server", "client"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("run.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, root)
    site = root / ".run-env/Lib/site-packages"
    (wheel,) = WheelBuilder(str(root)).build(directory=str(tmp_path), versions=["editable"])
    zipfile.ZipFile(wheel).extractall(site)
    for _ in range(2):
        runpy.run_path(str(root / "run.py"))["make_paths_relative"]()
        (listing,) = site.glob("*.pth")
        folders = {(site / line).resolve() for line in listing.read_text("ascii").splitlines()}
        assert folders == {package.parent for package in root.resolve().glob("*/loba_*")}
