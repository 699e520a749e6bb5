"""Print, as JSON, what a program may rely on in the Loba that is on the path.

`offers` may only grow. `demands`, the arguments without a default, may only shrink.
"""

import ast
import inspect
import json
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Literal, get_args, get_origin

import msgspec

import loba_common
import loba_protocol

offers, demands = set(), {}


def defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        names = (
            getattr(each, "id", getattr(each, "name", "_"))
            for target in targets
            for each in getattr(target, "elts", [target])
        )
        yield from (name for name in names if not name.startswith("_"))


def describe_type(name, hint):
    if get_origin(hint) is Literal:
        offers.update(f"{name} takes {value!r}" for value in get_args(hint))
    elif parts := get_args(hint):
        for part in parts[:1] if get_origin(hint) is Annotated else parts:
            describe_type(name, part)
    elif isinstance(hint, type) and f"{name} takes {hint.__name__}" not in offers:
        offers.add(f"{name} takes {hint.__name__}")
        if issubclass(hint, msgspec.Struct) and hint.__name__ not in demands:
            describe(hint.__name__, hint)


def describe_call(name, call):
    parameters = inspect.signature(call).parameters.values()
    demands[name] = []
    for place, each in enumerate(parameters):
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            offers.add(f"{name}: argument {place} is {each.name}")
        if each.kind is not each.POSITIONAL_ONLY:
            offers.add(f"{name}({each.name})")
        if each.default is not each.empty:
            offers.add(f"{name}({each.name}={each.default!r})")
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            demands[name].append(each.name)


def describe(name, thing):
    offers.add(name)
    if get_origin(thing):
        describe_type(name, thing)
    elif isinstance(thing, type):
        describe_call(name, thing)
        for member in dir(thing):
            if not member.startswith("_") and not hasattr(Exception, member):
                describe(f"{name}.{member}", getattr(thing, member))
        if issubclass(thing, msgspec.Struct):
            config = thing.__struct_config__
            offers.add(f"{name} has the {config.tag_field} {config.tag}")
            for field in msgspec.structs.fields(thing):
                offers.add(f"{name}.{field.name} travels as {field.encode_name}")
                describe_type(f"{name}.{field.name}", field.type)
    elif inspect.isfunction(inspect.unwrap(thing)):
        describe_call(name, thing)
    elif isinstance(thing, dict):
        for key, value in thing.items():
            # A sentence may be reworded.
            describe(f"{name}[{key!r}]", None if name.endswith("SENTENCES") else value)
    elif isinstance(thing, msgspec.Struct):
        describe(name, msgspec.structs.asdict(thing))
    elif isinstance(thing, int | str | bytes | tuple | range):
        offers.add(f"{name} = {thing!r}")


def protocol_names():
    found = pkgutil.iter_modules(loba_protocol.__path__, "loba_protocol.")
    modules = (loba_protocol, *(import_module(each.name) for each in found))
    return [f"{module.__name__}:{name}" for module in modules for name in defined_in(module)]


if __name__ == "__main__":
    # Names can be given, since one may move as long as it can be imported from where it was.
    names = sys.argv[1:] or [*protocol_names(), "loba_server.bots:choose"]
    for name in {*names, *(f"loba_common:{name}" for name in loba_common.__all__)}:
        describe(name, pkgutil.resolve_name(name))
    surface = {"names": names, "offers": sorted(offers), "demands": demands}
    print(json.dumps(surface | {"from": loba_common.__file__}))
