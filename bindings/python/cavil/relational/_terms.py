"""Relations, formulas and integers, built with Python's operators."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NoReturn, TypeVar

from .. import _native
from .._errors import InputError
from ._notation import bare, shortened, written

if TYPE_CHECKING:
    from ._universe import Universe

T = TypeVar("T", bound="Node")


class Node:
    _native: _native.Term
    _text: str
    _universe: "Universe | None" = None
    """That of the relations and constants in it, if it has any."""

    def __init__(self) -> None:
        """Not for users."""
        raise TypeError("a term is built from relations, variables and constants")

    @classmethod
    def _of(
        cls: type[T], operation: str, *operands: "Node | int", numbers: Sequence[int] = ()
    ) -> T:
        made = cls.__new__(cls)
        made._native = _native.Term.build(operation, list(map(native, operands)), list(numbers))
        texts = [it._text if isinstance(it, Node) else repr(it) for it in operands]
        made._text = shortened(written(operation, texts, numbers))
        for operand in operands:
            if isinstance(operand, Node) and operand._universe is not None:
                if made._universe is None:
                    made._universe = operand._universe
                require_within(made._universe, operand)
        return made

    def __repr__(self) -> str:
        return bare(self._text)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a relational term has no truth value in Python. Write `&`, `|` and `~` for `and`, "
            "`or` and `not`, and put brackets around comparisons"
        )


def require_within(universe: "Universe", term: Node | int) -> None:
    """Atoms are known by their numbers, which mean something else in another universe."""
    if isinstance(term, Node) and term._universe is not None and term._universe is not universe:
        raise InputError(f"`{term!r}` belongs to another universe")


def native(operand: Node | int) -> _native.Term:
    if isinstance(operand, Node):
        return operand._native
    if isinstance(operand, bool):
        return _native.Term.build("all" if operand else "any", [], [])
    if isinstance(operand, int):
        return _native.Term.integer(operand)
    raise TypeError(f"{operand!r} is no relational term; `Universe.atom` makes one of an atom")


class Formula(Node):
    """`&`, `|`, `~` and `>>` are and, or, not and implies."""

    def __and__(self, other: "Formula") -> "Formula":
        return Formula._of("all", self, other)

    def __or__(self, other: "Formula") -> "Formula":
        return Formula._of("any", self, other)

    def __rshift__(self, other: "Formula") -> "Formula":
        return Formula._of("implies", self, other)

    def __invert__(self) -> "Formula":
        return Formula._of("not", self)

    def iff(self, other: "Formula", /) -> "Formula":
        return Formula._of("iff", self, other)

    def __eq__(self, other: "Formula") -> "Formula":  # type: ignore[override]
        return self.iff(other)

    def __ne__(self, other: "Formula") -> "Formula":  # type: ignore[override]
        return ~self.iff(other)

    __hash__ = object.__hash__


class Expr(Node):
    """A set of tuples. `|`, `&` and `-` are as for sets, `@` is join, `*` product, `~` transpose,
    and `<=` inclusion."""

    @property
    def arity(self) -> int:
        return self._native.arity or 0

    def __or__(self, other: "Expr") -> "Expr":
        return Expr._of("union", self, other)

    def __and__(self, other: "Expr") -> "Expr":
        return Expr._of("intersection", self, other)

    def __sub__(self, other: "Expr") -> "Expr":
        return Expr._of("difference", self, other)

    def __matmul__(self, other: "Expr") -> "Expr":
        return Expr._of("join", self, other)

    def __mul__(self, other: "Expr") -> "Expr":
        return Expr._of("product", self, other)

    def __invert__(self) -> "Expr":
        return Expr._of("transpose", self)

    def __le__(self, other: "Expr") -> "Formula":
        return Formula._of("is_in", self, other)

    def __ge__(self, other: "Expr") -> "Formula":
        return Formula._of("is_in", other, self)

    def __eq__(self, other: "Expr") -> "Formula":  # type: ignore[override]
        return Formula._of("equals", self, other)

    def __ne__(self, other: "Expr") -> "Formula":  # type: ignore[override]
        return ~(self == other)

    __hash__ = object.__hash__

    def override(self, other: "Expr", /) -> "Expr":
        """These tuples, with those of `other` in place of any that start with the same atom."""
        return Expr._of("override", self, other)

    def closure(self) -> "Expr":
        return Expr._of("closure", self)

    def reflexive_closure(self) -> "Expr":
        return Expr._of("reflexive_closure", self)

    def project(self, *columns: int) -> "Expr":
        return Expr._of("project", self, numbers=columns)

    def no(self) -> "Formula":
        """That it has no tuple."""
        return Formula._of("no", self)

    def lone(self) -> "Formula":
        """That it has at most one tuple."""
        return Formula._of("lone", self)

    def one(self) -> "Formula":
        """That it has exactly one tuple."""
        return Formula._of("one", self)

    def some(self) -> "Formula":
        """That it has a tuple."""
        return Formula._of("some", self)

    def is_function(self, domain: "Expr", range: "Expr", /) -> "Formula":
        return Formula._of("is_function", self, domain, range)

    def is_partial_function(self, domain: "Expr", range: "Expr", /) -> "Formula":
        return Formula._of("is_partial_function", self, domain, range)

    def is_acyclic(self) -> "Formula":
        return Formula._of("is_acyclic", self)

    def is_total_order(self, atoms: "Expr", first: "Expr", last: "Expr", /) -> "Formula":
        """That this is the successor relation of an order on `atoms`."""
        return Formula._of("is_total_order", self, atoms, first, last)

    def count(self) -> "Integer":
        return Integer._of("count", self)

    def sum(self) -> "Integer":
        """The sum of the atoms in it that are integers."""
        return Integer._of("sum", self)


class Integer(Node):
    """A number. `//` rounds towards zero, and `%` takes the sign of the dividend."""

    def __add__(self, other: "Integer | int") -> "Integer":
        return Integer._of("plus", self, other)

    def __radd__(self, other: int) -> "Integer":
        return Integer._of("plus", other, self)

    def __sub__(self, other: "Integer | int") -> "Integer":
        return Integer._of("minus", self, other)

    def __rsub__(self, other: int) -> "Integer":
        return Integer._of("minus", other, self)

    def __mul__(self, other: "Integer | int") -> "Integer":
        return Integer._of("times", self, other)

    def __rmul__(self, other: int) -> "Integer":
        return Integer._of("times", other, self)

    def __floordiv__(self, other: "Integer | int") -> "Integer":
        return Integer._of("divided_by", self, other)

    def __rfloordiv__(self, other: int) -> "Integer":
        return Integer._of("divided_by", other, self)

    def __mod__(self, other: "Integer | int") -> "Integer":
        return Integer._of("remainder", self, other)

    def __rmod__(self, other: int) -> "Integer":
        return Integer._of("remainder", other, self)

    def __neg__(self) -> "Integer":
        return 0 - self

    def __abs__(self) -> "Integer":
        return Integer._of("abs", self)

    def __lt__(self, other: "Integer | int") -> "Formula":
        return Formula._of("less_than", self, other)

    def __le__(self, other: "Integer | int") -> "Formula":
        return Formula._of("at_most", self, other)

    def __gt__(self, other: "Integer | int") -> "Formula":
        return Formula._of("less_than", other, self)

    def __ge__(self, other: "Integer | int") -> "Formula":
        return Formula._of("at_most", other, self)

    def __eq__(self, other: "Integer | int") -> "Formula":  # type: ignore[override]
        return Formula._of("equals", self, other)

    def __ne__(self, other: "Integer | int") -> "Formula":  # type: ignore[override]
        return ~(self == other)

    __hash__ = object.__hash__

    def to_atom(self) -> "Expr":
        """The set of the atom that is this integer."""
        return Expr._of("to_atom", self)


class Declaration(Node):
    """A variable with its range."""


class Variable(Expr):
    """What a quantifier, a comprehension or a sum binds."""

    def __init__(self, name: str, /, *, arity: int = 1) -> None:
        self._native = _native.Term.named(name, arity, True)
        self._text = name

    def one_of(self, domain: Expr, /) -> Declaration:
        """It ranges over the tuples of `domain`."""
        return Declaration._of("one_of", self, domain)

    def lone_of(self, domain: Expr, /) -> Declaration:
        """It ranges over the subsets with at most one tuple."""
        return Declaration._of("lone_of", self, domain)

    def some_of(self, domain: Expr, /) -> Declaration:
        """It ranges over the subsets with a tuple."""
        return Declaration._of("some_of", self, domain)

    def set_of(self, domain: Expr, /) -> Declaration:
        """It ranges over all the subsets."""
        return Declaration._of("set_of", self, domain)


Declarations = Declaration | Iterable[Declaration]

univ = Expr._of("univ")
"""All atoms."""
iden = Expr._of("iden")
"""Each atom paired with itself."""


def none(arity: int = 1, /) -> Expr:
    return Expr._of("none", numbers=[arity])


def all_of(formulas: Iterable[Formula], /) -> Formula:
    return Formula._of("all", *formulas)


def any_of(formulas: Iterable[Formula], /) -> Formula:
    return Formula._of("any", *formulas)


def _listed(declarations: Declarations) -> Iterable[Declaration]:
    return [declarations] if isinstance(declarations, Node) else declarations


def forall(declarations: Declarations, body: Formula, /) -> Formula:
    return Formula._of("forall", *_listed(declarations), body)


def exists(declarations: Declarations, body: Formula, /) -> Formula:
    return Formula._of("exists", *_listed(declarations), body)


def comprehension(declarations: Declarations, condition: Formula, /) -> Expr:
    """The tuples of values of the variables that meet the condition."""
    return Expr._of("comprehension", *_listed(declarations), condition)


def sum_over(declarations: Declarations, term: Integer | int, /) -> Integer:
    return Integer._of("sum", *_listed(declarations), term)


def if_else(condition: Formula, then: T | int, otherwise: T | int, /) -> T:
    """One of two relations, formulas or integers."""
    kind = next((it for it in (Expr, Formula) if isinstance(then, it)), Integer)
    return kind._of("if_else", condition, then, otherwise)  # type: ignore[return-value]
