"""The source has no circles between files, and a class's name says which class is meant."""

import ast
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
