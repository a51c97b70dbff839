"""Instances: the values of a universe's relations."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, overload

from .. import _native
from .._errors import InputError, UndecidedError
from ._terms import Expr, Formula, Integer, Node, native

if TYPE_CHECKING:
    from ._universe import Relation, Universe

Tuple = tuple[Hashable, ...]


class Instance:
    """A value for each relation. Index it with any term, or with the name of a relation.

    The term may be of another universe that has the same atoms and relations, as after pickling.
    """

    def __init__(
        self, instance: _native.Instance, universe: "Universe", relations: "list[Relation]"
    ) -> None:
        """Not for users."""
        self._native, self._universe, self._relations = instance, universe, relations

    @overload
    def __getitem__(self, term: Expr | str) -> frozenset[Tuple]: ...
    @overload
    def __getitem__(self, term: Formula) -> bool: ...
    @overload
    def __getitem__(self, term: Integer) -> int: ...
    def __getitem__(self, term: Expr | Formula | Integer | str) -> frozenset[Tuple] | int:
        if isinstance(term, str):
            return self[self._named(term)]
        home = term._universe if isinstance(term, Node) else None
        if home is not None and home is not self._universe:
            return self._moved_to(home, term)[term]
        value = self._native.value(native(term))
        if value is None:
            raise UndecidedError("the value rests on an overflow or a division by 0", "undecided")
        if isinstance(value, int):
            return value
        return frozenset(tuple(self._universe._atoms[at] for at in row) for row in value)

    def _named(self, name: str) -> "Relation":
        found = [it for it in self._relations if it.name == name]
        if len(found) != 1:
            raise InputError(f"the instance has {len(found) or 'no'} relations called `{name}`")
        return found[0]

    def _moved_to(self, universe: "Universe", term: Node) -> "Instance":
        theirs = universe._relations[: len(self._relations)]
        own, other = ([(it.name, it.arity) for it in side] for side in (self._relations, theirs))
        if universe._atoms != self._universe._atoms or own != other:
            raise InputError(f"`{term!r}` belongs to another universe")
        values = [self[it] for it in self._relations]
        return universe._fixing(dict(zip(theirs, values, strict=True)))

    def __reduce__(self) -> tuple[Any, ...]:
        values = [(it.name, it.arity, list(self[it])) for it in self._relations]
        return _read_again, (self._universe._atoms, values)

    def _text(self, relation: "Relation") -> str:
        rows = (repr(row[0] if len(row) == 1 else row) for row in self[relation])
        return f"{{{', '.join(sorted(rows))}}}"

    def __repr__(self) -> str:
        return f"<Instance {', '.join(f'{it.name} = {self._text(it)}' for it in self._relations)}>"

    def _repr_html_(self) -> str:
        numbers = {atom: at for at, atom in enumerate(self._universe)}
        relations = [
            (it.name, self._text(it), sorted([numbers[atom] for atom in row] for row in self[it]))
            for it in self._relations
        ]
        return _native.instance_html(list(map(str, self._universe)), relations)


def _read_again(atoms: list[Hashable], values: list[tuple[str, int, list[Tuple]]]) -> Instance:
    from ._universe import Universe

    universe = Universe(atoms)
    own = {universe.relation(name, upper=rows, arity=arity): rows for name, arity, rows in values}
    return universe._fixing(own)
