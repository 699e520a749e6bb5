"""A dictionary by players' names, in which a look-alike finds the name that it passes for."""

from collections.abc import Iterator, MutableMapping, ValuesView
from typing import TypeVar

from loba_protocol.lookalikes import name_keys

T = TypeVar("T")


class ByName(MutableMapping[str, T]):
    """Two look-alikes can both be in it: seats may have been stored when they counted as two."""

    def __init__(self) -> None:
        self._values: dict[str, T] = {}
        self._names: dict[str, list[str]] = {}  # by each of their keys

    def __getitem__(self, name: str) -> T:
        if name not in self._values:
            alike = (other for key in name_keys(name) for other in self._names.get(key, ()))
            name = min(alike, default=name)
        return self._values[name]

    def __setitem__(self, name: str, value: T) -> None:
        if name not in self._values:
            for key in name_keys(name):
                self._names.setdefault(key, []).append(name)
        self._values[name] = value

    def __delitem__(self, name: str) -> None:
        del self._values[name]
        for key in name_keys(name):
            self._names[key].remove(name)
            if not self._names[key]:
                del self._names[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def values(self) -> ValuesView[T]:
        return self._values.values()
