"""A theory that is written in cells, whose declarations can be replaced."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from . import _native


@dataclass(frozen=True)
class Cell:
    identity: object
    source: str


@dataclass(frozen=True, eq=False)
class Declaration:
    """All but the cell is what the parser says; see `Part` in the formats crate."""

    cell: Cell
    keyword: str
    text: str
    line: int
    column: int
    starts_line: bool
    names: list[str]
    provides: list[str]
    words: list[str]

    @property
    def is_statement(self) -> bool:
        return self.keyword == "conjecture"

    @cached_property
    def keys(self) -> frozenset[str]:
        """What a later declaration must share with it to replace it."""
        return frozenset(self.names or [repr(self.words)])

    @property
    def lines(self) -> list[str]:
        """Its text for a line of its own, indented so that it means the same."""
        first, *rest = self.text.split("\n")
        if self.starts_line:
            return [" " * (self.column - 1) + first, *rest]
        return [first, *(f" {it}" for it in rest)]

    def place(self, offset: int, column: int, /) -> tuple[int, int]:
        """The line and column in the cell of a column in one of `lines`."""
        shift = 0 if self.starts_line else -1 if offset else self.column - 1
        return self.line + offset, column + shift


def source(declarations: Iterable[Declaration]) -> str:
    return "\n".join(line for it in declarations for line in it.lines)


def split(cell: Cell, old: list[Declaration]) -> list[Declaration]:
    """The declarations of a cell, which may use the operators of other cells."""
    earlier = source(it for it in old if it.cell.identity != cell.identity)
    return [Declaration(cell, **it) for it in _native.outline(earlier, cell.source)]


def orders(
    old: list[Declaration], own: list[Declaration], cell: Cell
) -> Iterator[list[Declaration]]:
    """The old declarations that stay, and the cell's own, in the orders worth trying."""
    names = {name for it in own if not it.is_statement for name in it.keys}
    gone = [it for it in old if it.cell.identity == cell.identity or it.keys & names]
    kept = [it for it in old if it not in gone]
    replaced = {name for it in gone for name in it.keys}
    cut = max((at + 1 for at, it in enumerate(own) if it.keys & replaced), default=0)
    early = [it for it in own[:cut] if not it.is_statement]
    late = [it for it in own if it not in early]

    # First, with whatever uses a replaced declaration moved after its replacement.
    changed: set[str] = set()
    users = []
    for declaration in old:
        if declaration in gone or changed & {*declaration.words}:
            changed.update(declaration.provides)
            users += [declaration] * (declaration not in gone)
    yield [*(it for it in kept if it not in users), *early, *users, *late]

    # The cell may itself use one of those. Then each replacement stays where the old one was.
    merged: list[Declaration] = []
    for declaration in old:
        stands_for = [it for it in early if it.keys & declaration.keys and it.keyword != "axiom"]
        new = stands_for if declaration in gone else [declaration]
        merged += [it for it in new if it not in merged]
    yield [*merged, *(it for it in early if it not in merged), *late]
