"""Actors, the ways to combine them, and their runs."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from .. import _native
from .._errors import InputError, warn
from .._options import flags
from ._artifacts import Artifact, Program, Specification, Theory, class_named, coerced, wrapped
from ._guards import Guard

Native = _native.Composition
NativeTrace = _native.Trace
Place = str | os.PathLike[str]


class Actor:
    """An actor, or actors combined. `a >> b` is their sequence, and `a & b` runs both at once."""

    name: str
    inputs: Mapping[str, type[Artifact]]
    outputs: Mapping[str, type[Artifact]]

    def __init__(self, native: Native) -> None:
        """Not for users: see `create` and `actor`."""
        self._native = native
        self.name, self._kind, self._condition, inputs, outputs = native.describe()
        self.inputs = {port: class_named(it) for port, it in inputs}
        self.outputs = {port: class_named(it) for port, it in outputs}

    @property
    def parts(self) -> "tuple[Actor, ...]":
        return tuple(map(Actor, self._native.parts()))

    def __rshift__(self, other: "Actor") -> "Actor":
        return sequence(*(self.parts if self._kind == "SEQUENCE" else [self]), other)

    def __and__(self, other: "Actor") -> "Actor":
        return parallel(self, other)

    def identity(self) -> "Actor":
        """An actor with the same ports that passes its inputs on."""
        return Actor(self._native.identity())

    def run(self, inputs: Mapping[str, Any] | None = None, /, **more: Any) -> "Trace":
        """Runs it. An input is an artifact, a text or a `Path`; a specification may be left out.

        The keywords `folder`, `timeout`, `isolation`, `max_rounds`, `policy` and `cache` are
        settings, as for `run_program`. A port of such a name goes in the mapping.
        """
        settings = {name: more.pop(name) for name in Settings.__annotations__ if name in more}
        absent = {
            port: None
            for port, it in self.inputs.items()
            if it is Artifact or issubclass(it, Specification)
        }
        given = {**absent, **(inputs or {}), **more}
        if stray := [port for port in given if port not in self.inputs]:
            raise InputError(
                f"{self.name} has no input `{stray[0]}`, only {', '.join(self.inputs)}"
            )
        kinds = {port: Theory if it is Program else it for port, it in self.inputs.items()}
        artifacts = [(port, coerced(value, kinds[port])) for port, value in given.items()]
        runner = _runner(**settings)
        try:
            return _trace(runner.run(self._native, artifacts))
        finally:
            _print(runner)

    def __repr__(self) -> str:
        return self._native.text().rstrip()

    def _repr_html_(self) -> str:
        return self._native.html()


@dataclass(frozen=True, repr=False, kw_only=True)
class Trace:
    """One run of an actor, with those of its parts."""

    actor: Actor
    inputs: Mapping[str, Artifact]
    outputs: Mapping[str, Artifact]
    failure: str | None
    """Why it has no result. Its verdicts are then ERROR or TIMEOUT."""
    notes: Sequence[str]
    seconds: float
    folder: Path | None
    parts: "Sequence[Trace]"
    _native: NativeTrace = field(compare=False)

    def __repr__(self) -> str:
        own = (
            f"{self.actor.name} -> {dict(self.outputs)}{f' ({self.failure})' * bool(self.failure)}"
        )
        return "\n  ".join([own, *(repr(it).replace("\n", "\n  ") for it in self.parts)])

    def _repr_html_(self) -> str:
        return self._native.html()


@dataclass(frozen=True)
class Settings:
    folder: Place
    timeout: float | None = None
    isolation: bool = True
    max_rounds: int = 1000
    policy: Place | None = None
    cache: Place | None = None


def create(kind: str, name: Place, /, *, version: str | None = None, **options: Any) -> Actor:
    """A ready actor such as "cavil", "z3" or "cvc5", or the tool that a YAML file defines.

    `kind` is its type, such as "ProgramVerifier" or "ProgramValidator".
    """
    return Actor(Native.create(kind, os.fspath(name), version, flags(options)))


def sequence(*actors: Actor) -> Actor:
    """Each one's outputs go to the next one's inputs of the same name."""
    return Actor(Native.sequence(_natives(actors)))


def parallel(*actors: Actor) -> Actor:
    """All run at once, and must have different outputs."""
    return Actor(Native.parallel(_natives(actors)))


def portfolio(*actors: Actor, until: Guard) -> Actor:
    """All run at once. The first whose outputs meet the guard wins, and the others are stopped."""
    return Actor(Native.portfolio(_natives(actors), until._native))


def ite(guard: Guard, then: Actor, otherwise: Actor | None = None, /) -> Actor:
    """`then` if the inputs meet the guard. Else `otherwise`, which by default passes them on."""
    return Actor(Native.ite(guard._native, then._native, otherwise._native if otherwise else None))


def repeat(
    body: Actor, /, *, until: Guard | None = None, until_stable: Iterable[str] = ()
) -> Actor:
    """Feeds the outputs back, until a guard holds or until some ports stop changing."""
    ports = [until_stable] if isinstance(until_stable, str) else list(until_stable)
    if (until is None) != bool(ports):
        raise TypeError("give one of `until` and `until_stable`")
    if until is None:
        return Actor(body._native.repeat_until_stable(ports))
    return Actor(body._native.repeat_until(until._native))


def rename(kind: type[Artifact], /, **ports: str) -> Actor:
    """Passes artifacts on under other names: `rename(Verdict, verdict="first")`."""
    return Actor(Native.rename([(old, kind._type, new) for old, new in ports.items()]))


def setter(port: str, artifact: Artifact, /) -> Actor:
    """Gives a fixed artifact."""
    return Actor(Native.setter(port, artifact._native))


def joiner(kind: type[Artifact], inputs: Iterable[str], output: str, /) -> Actor:
    """Merges witnesses, test goals, test suites or predicates."""
    return Actor(Native.joiner(kind._type, list(inputs), output))


def comparator(kind: type[Artifact], inputs: Iterable[str], output: str, /) -> Actor:
    """Picks the most confident of some classifications."""
    return Actor(Native.comparator(kind._type, list(inputs), output))


def run_program(
    path: Place,
    inputs: Mapping[str, Place] | None = None,
    /,
    *,
    folder: Place | None = None,
    timeout: float | None = Settings.timeout,
    isolation: bool = Settings.isolation,
    max_rounds: int = Settings.max_rounds,
    policy: Place | None = Settings.policy,
    cache: Place | None = Settings.cache,
) -> list[Trace]:
    """Runs a `.cvt` program, and gives a trace for each `execute`.

    Runs are kept in `folder`, by default a temporary one that lasts as long as the process.
    `timeout`, `isolation`, `max_rounds`, `policy` and `cache` are as for `cavil run`.
    """
    runner = _runner(
        folder,
        timeout=timeout,
        isolation=isolation,
        max_rounds=max_rounds,
        policy=policy,
        cache=cache,
    )
    try:
        given = [(name, os.fspath(value)) for name, value in (inputs or {}).items()]
        return list(map(_trace, runner.run_program(Path(path), given)))
    finally:
        _print(runner)


def _natives(actors: Iterable[Actor]) -> list[Native]:
    for it in actors:
        if not isinstance(it, Actor):
            raise TypeError(f"{it!r} is no actor; `@cavil.actors.actor` makes one of a function")
    return [it._native for it in actors]


@cache
def _scratch() -> str:
    folder = tempfile.mkdtemp(prefix="cavil-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _runner(folder: Place | None = None, **settings: Any) -> _native.Runner:
    return _native.Runner(Settings(folder or _scratch(), **settings))


def _print(runner: _native.Runner) -> None:
    for is_warning, text in runner.printed():
        if is_warning:
            warn([text])
        else:
            print(text)


def _trace(fields: dict[str, Any]) -> Trace:
    ports = {
        side: {port: wrapped(it) for port, it in fields[side]} for side in ("inputs", "outputs")
    }
    parts = tuple(map(_trace, fields["parts"]))
    return Trace(**{**fields, **ports, "actor": Actor(fields["actor"]), "parts": parts})
