"""Keyword options, as the flags of the command line."""

import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ._errors import InputError
from ._terms import Term

Flags = list[tuple[str, str]]


class Place(NamedTuple):
    """The options that say where answers come from, and so bear only on checks."""

    cache: str | None
    cache_size: str | None
    remote: str | None


def placed(options: Mapping[str, Any]) -> tuple[Flags, Place]:
    cache, size, remote = map(options.get, Place._fields)
    if not isinstance(cache, str | os.PathLike | None):
        raise InputError(f"option `cache` cannot be {cache!r}: give the path of a folder")
    if not isinstance(remote, str | None):
        raise InputError(f"option `remote` cannot be {remote!r}: give the URL of a server")
    place = Place(os.fspath(cache) if cache else None, None if size is None else str(size), remote)
    return flags({**options, **dict.fromkeys(Place._fields)}), place


def flags(options: Mapping[str, object]) -> Flags:
    return [
        (name.removesuffix("_"), text)
        for name, value in options.items()
        for text in _texts(name, value)
    ]


def _texts(name: str, value: object) -> Iterator[str]:
    match value:
        case None:
            pass
        case bool():
            yield "true" if value else "false"
        case range(start=start, stop=stop, step=1):
            yield f"{start}..{stop - 1}"
        case float():
            yield f"{value:.9f}"
        case int() | str() | Term():
            yield str(value)
        case Mapping():
            for subject, own in value.items():
                yield from (f"{subject}={text}" for text in _texts(name, own))
        case list() | tuple() if name == "eval":
            yield from map(str, value)
        case _:
            raise InputError(
                f"option `{name}` cannot be {value!r}: "
                "give a number, a string, a bool, a range of step 1, or a dict of those by name"
            )
