"""The refusals that the server's side raises, read from its source."""

import ast
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def _reasons(node):
    if isinstance(node, ast.IfExp):
        return [*_reasons(node.body), *_reasons(node.orelse)]
    return [ast.literal_eval(node)]


def _raised():
    for folder in ("common", "protocol", "server"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal":
                    for reason in _reasons(node.args[0]):
                        yield reason, frozenset(keyword.arg for keyword in node.keywords)


# Each reason, with the names of its details.
RAISED = set(_raised())
