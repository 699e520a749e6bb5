"""The source has no circles between files, no twin names and no unused dependency."""

import ast
import re
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp

from tests.support.real_server import ROOT

PACKAGES = sorted(path.parent for path in ROOT.glob("*/loba_*/__init__.py"))


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph(*(package.name for package in PACKAGES), cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "loba_common.rules" in imports["loba_common.game"]
    TopologicalSorter(imports).prepare()  # its error lists the circle


def test_no_two_classes_share_a_name():
    """A private one is never seen outside its file."""
    places = defaultdict(list)
    for path in (path for package in PACKAGES for path in package.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                places[node.name].append(path.relative_to(ROOT).as_posix())
    assert places["Rules"] == ["common/loba_common/rules.py"]
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_players_install_just_what_the_source_imports():
    names = [package.name for package in PACKAGES]
    graph = grimp.build_graph(*names, include_external_packages=True, cache_dir=None)
    imported = {name.split(".")[0] for name in graph.modules} - {*names, *sys.stdlib_module_names}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.split("[<>=]", each)[0].replace("-", "_") for each in project["dependencies"]}
    assert imported == declared - {"confusable_homoglyphs"}  # only its data is read
