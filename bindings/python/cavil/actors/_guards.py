"""Conditions on the artifacts at ports."""

from dataclasses import dataclass
from typing import NoReturn

from .. import _native
from ._artifacts import Artifact, Verdict


@dataclass(frozen=True, repr=False)
class Guard:
    """A condition, which `port` begins. Combine them with `&`, `|` and `~`."""

    _native: _native.Guard

    def __and__(self, other: "Guard") -> "Guard":
        return Guard(self._native.both(other._native))

    def __or__(self, other: "Guard") -> "Guard":
        return Guard(self._native.either(other._native))

    def __invert__(self) -> "Guard":
        return Guard(self._native.negated())

    def __bool__(self) -> NoReturn:
        raise TypeError("a guard has no truth value until it runs: write `&`, `|` and `~`")

    def __repr__(self) -> str:
        return self._native.text()


@dataclass(frozen=True)
class Port:
    name: str

    def is_in(self, *verdicts: Verdict) -> Guard:
        return Guard(_native.Guard.verdict_in(self.name, [it._native for it in verdicts]))

    def is_a(self, kind: type[Artifact], /) -> Guard:
        return Guard(_native.Guard.instance_of(self.name, kind._type))

    def is_same_as(self, other: str, /) -> Guard:
        """That the port of that name has the same artifact."""
        return Guard(_native.Guard.same(self.name, other))

    def reads(self, text: str, /) -> Guard:
        return Guard(_native.Guard.reads(self.name, text))


def port(name: str, /) -> Port:
    """The start of a guard, as in `port("verdict").is_in(Verdict.FALSE)`."""
    return Port(name)
