"""Strategies that are written in Python."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What a strategy is asked. Formulas and types are `.cav` text."""

    formula: str
    unknowns: Mapping[str, str]
    """The type of each variable and uninterpreted constant."""
    types: tuple[str, ...]
    """The types whose elements a model chooses."""


class Strategy(ABC):
    """Proposes counterexamples. The evaluator judges each, so a wrong one does no harm."""

    @property
    def name(self) -> str:
        """What results call it."""
        return type(self).__name__

    @abstractmethod
    def search(self, problem: Problem, /) -> Iterable[Mapping[str, Any]]:
        """Gives values by name, as a model has them; one that is left out is the simplest.

        An element may be given by its number, and a type's name maps to its size. The search
        runs on another thread, and is only interrupted between two proposals.
        """


class Adapter:
    """A strategy as the native module calls it."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self.name = strategy.name

    def begin(
        self, formula: str, unknowns: list[tuple[str, str]], types: list[str]
    ) -> Iterator[dict[str, Any]]:
        problem = Problem(formula=formula, unknowns=dict(unknowns), types=tuple(types))
        return map(dict, self.strategy.search(problem))


def chosen(option: object) -> tuple[str | None, list[Adapter]]:
    """The option `strategy` as a flag, and the strategies in it that must be registered."""
    if option is None:
        return None, []
    entries = option if isinstance(option, list | tuple) else [option]
    made = [it() if isinstance(it, type) and issubclass(it, Strategy) else it for it in entries]
    names = [it.name if isinstance(it, Strategy) else str(it) for it in made]
    adapters = [Adapter(it) for it in made if isinstance(it, Strategy)]
    return ",".join(names), adapters
