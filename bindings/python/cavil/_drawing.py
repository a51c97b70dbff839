"""Python's values, as the steps from which the native module draws. `from_steps` is the inverse."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from . import _native
from ._values import Data, Function

# Far more than a picture shows, and little enough for a value with shared parts.
_MOST_STEPS = 20_000
_DEEPEST = 60


def value_html(value: Data | Function) -> str | None:
    return _native.value_html(json.dumps(list(_steps(value, [], count()))))


def _steps(value: Any, above: list[Any], made: Iterator[int]) -> Iterator[Any]:
    def parts(values: Iterable[Any]) -> Iterator[Any]:
        for it in values:
            yield from _steps(it, [value, *above], made)

    is_full = next(made) > _MOST_STEPS or len(above) > _DEEPEST
    loops = [it is value for it in above if isinstance(it, Data)]
    if isinstance(value, bool):
        yield value
    elif isinstance(value, int):
        yield ["integer", f"{value:x}"]
    elif not isinstance(value, Data | Function | frozenset | list | tuple):
        yield ["text", str(value)]
    elif any(loops):
        yield ["back", loops.index(True)]
    elif is_full:
        yield from [["open", "…"], ["close", 0]]
    elif isinstance(value, Data):
        yield ["open", value.name, *value._labels]
        yield from parts(value.fields)
        yield ["close", len(value.fields)]
    elif isinstance(value, list | tuple):
        yield from parts(value)
        yield ["list" if isinstance(value, list) else "tuple", len(value)]
    else:
        if isinstance(value, frozenset):
            value = Function(((it, True) for it in value), False)
        yield from parts([*(it for entry in value.entries for it in entry), value.default])
        yield ["function", 2 * len(value.entries) + 1]
