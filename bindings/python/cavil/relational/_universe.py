"""Universes of atoms, and the relations over them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from .. import _native
from .._errors import InputError
from .._options import Flags, flags
from ._instance import Instance
from ._notation import shortened
from ._terms import Expr, Formula, all_of, native, require_within

Tuples = Iterable[Hashable]
"""Tuples of atoms, or for a unary relation just atoms."""


class Product:
    """What `product` gives."""

    def __init__(self, factors: tuple[Tuples, ...]) -> None:
        """Not for users."""
        self._factors = factors

    def __repr__(self) -> str:
        return shortened(f"product({', '.join(map(repr, self._factors))})")


def product(*factors: Tuples) -> Product:
    """A large upper bound, as the product of small ones. It is never listed."""
    return Product(tuple(map(tuple, factors)))


class Relation(Expr):
    """A relation whose tuples the solver chooses. `Universe.relation` makes one."""

    name: str


class Universe:
    """Atoms, and relations with their bounds. An atom is any hashable value but a tuple."""

    def __init__(self, atoms: Iterable[Hashable], /) -> None:
        self._atoms = list(atoms)
        self._numbers = {atom: at for at, atom in enumerate(self._atoms)}
        if len(self._numbers) < len(self._atoms) or any(
            isinstance(it, tuple) for it in self._atoms
        ):
            raise InputError("the atoms must differ from one another, and none may be a tuple")
        self._bounds = self._without_relations()
        self._relations: list[Relation] = []

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._atoms)

    def __len__(self) -> int:
        return len(self._atoms)

    def __repr__(self) -> str:
        return shortened(f"Universe({self._atoms!r})")

    def relation(
        self, name: str, /, *, upper: Tuples | Product, lower: Tuples = (), arity: int | None = None
    ) -> Relation:
        """A relation that has all the tuples of `lower`, and some of `upper`.

        `arity` is needed only if `upper` is empty.
        """
        factors = map(self._numbered, upper._factors if isinstance(upper, Product) else [upper])
        sized = [(len(it[0]) if it else (arity or 1), it) for it in factors]
        relation = Relation.__new__(Relation)
        relation.name, relation._text, relation._universe = name, name, self
        relation._native = _native.Term.named(name, arity or sum(it[0] for it in sized), False)
        if stray := self._bounds.bound(relation._native, self._numbered(lower), sized):
            held = tuple(self._atoms[at] for at in stray)
            raise InputError(
                f"the lower bound of `{name}` holds {held[0] if len(held) == 1 else held!r}, "
                "which its upper bound lacks"
            )
        self._relations.append(relation)
        return relation

    def constant(self, tuples: Tuples, /, *, arity: int | None = None) -> Expr:
        """Exactly these tuples."""
        tuples = list(tuples)
        rows, constant = self._numbered(tuples), Expr.__new__(Expr)
        constant._text, constant._universe = shortened(f"constant({tuples[:100]!r})"), self
        constant._native = _native.Term.constant(arity or (len(rows[0]) if rows else 1), rows)
        return constant

    def atom(self, atom: Hashable, /) -> Expr:
        """The set of one atom."""
        return self.constant([atom])

    def solve(
        self,
        *formulas: Formula,
        timeout: float | None = None,
        memory: int | str | None = None,
        solver: str | None = None,
    ) -> Instance | None:
        """An instance of the formulas, if there is one.

        `timeout`, `memory` and `solver` are as for `cavil.check`; a limit raises `UndecidedError`.
        """
        return next(self._instances(formulas, None, _flags(timeout, memory, solver)), None)

    def instances(
        self,
        *formulas: Formula,
        up_to_isomorphism: bool = False,
        timeout: float | None = None,
        memory: int | str | None = None,
        solver: str | None = None,
    ) -> Iterator[Instance]:
        """Every instance, or one of each isomorphism class, found as they are asked for."""
        return self._instances(formulas, up_to_isomorphism, _flags(timeout, memory, solver))

    def core(
        self,
        formulas: Mapping[Any, Formula] | Sequence[Formula],
        /,
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
        solver: str | None = None,
    ) -> list[Any] | None:
        """The keys or positions of formulas that have no instance together, and of which none
        can be dropped. None if all the formulas have an instance."""
        named = dict(formulas) if isinstance(formulas, Mapping) else dict(enumerate(formulas))
        for formula in named.values():
            require_within(self, formula)
        core = self._bounds.core(list(map(native, named.values())), _flags(timeout, memory, solver))
        keys = list(named)
        return None if core is None else [keys[at] for at in core]

    def _instances(
        self, formulas: Sequence[Formula], up_to_isomorphism: bool | None, limits: Flags
    ) -> Iterator[Instance]:
        for formula in formulas:
            require_within(self, formula)
        found = self._bounds.instances(native(all_of(formulas)), up_to_isomorphism, limits)
        relations = list(self._relations)
        return (Instance(it, self, relations) for it in iter(found.next, None))

    def _without_relations(self) -> _native.Bounds:
        integers = [(it, at) for at, it in enumerate(self._atoms) if type(it) is int]
        return _native.Bounds(len(self._atoms), integers)

    def _fixing(self, values: Mapping[Relation, Tuples]) -> Instance:
        """The instance with these values, whatever the bounds say."""
        bounds = self._without_relations()
        for relation, tuples in values.items():
            rows = self._numbered(tuples)
            bounds.bound(relation._native, rows, [(relation.arity, rows)])
        found = next(iter(bounds.instances(native(True), None, []).next, None))
        return Instance(found, self, list(values))

    def _numbered(self, tuples: Tuples) -> list[list[int]]:
        try:
            rows = (it if isinstance(it, tuple) else (it,) for it in tuples)
            return [[self._numbers[atom] for atom in row] for row in rows]
        except KeyError as error:
            raise InputError(f"the universe has no atom {error}") from None


def _flags(timeout: float | None, memory: int | str | None, solver: str | None) -> Flags:
    return flags({"timeout": timeout, "memory": memory, "solver": solver})
