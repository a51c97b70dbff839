"""Terms that are built with Python's operators. Each stands for its `.cav` text."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NoReturn

from . import _native
from ._values import Data, Element, Function


class Term:
    """A term or a formula. Any Python value that a model can hold may be an operand.

    `&`, `|`, `~` and `>>` are and, or, not and implies. They bind tighter than comparisons, so
    those need brackets. `@` joins lists, and calling a term applies it.
    """

    __slots__ = ("_text",)
    # Otherwise a NumPy number on the left would take the operation over.
    __array_ufunc__ = None

    def __init__(self, text: str, /) -> None:
        """The term with this `.cav` text."""
        self._text = f"({text}\n)" if "--" in text else f"({text})"

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Term({self._text!r})"

    def __hash__(self) -> int:
        return hash(self._text)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"the term {self._text[:80]} has no truth value in Python. Write `&`, `|` and `~` for "
            "`and`, `or` and `not`, `(a < b) & (b < c)` for `a < b < c`, and `cavil.if_else` for "
            "`if`; put brackets around comparisons. `cavil.check` tests a formula"
        )

    def __call__(self, *arguments: Any) -> "Term":
        return _joined(" ", self, *arguments)

    def __eq__(self, other: object) -> "Term":  # type: ignore[override]
        return _joined(" = ", self, other)

    def __ne__(self, other: object) -> "Term":  # type: ignore[override]
        return _joined(" != ", self, other)

    def __lt__(self, other: Any) -> "Term":
        return _joined(" < ", self, other)

    def __le__(self, other: Any) -> "Term":
        return _joined(" <= ", self, other)

    def __gt__(self, other: Any) -> "Term":
        return _joined(" > ", self, other)

    def __ge__(self, other: Any) -> "Term":
        return _joined(" >= ", self, other)

    def __neg__(self) -> "Term":
        return _raw(f"(- {self})")

    def __invert__(self) -> "Term":
        return _raw(f"(not {self})")

    def __add__(self, other: Any) -> "Term":
        return _joined(" + ", self, other)

    def __radd__(self, other: Any) -> "Term":
        return _joined(" + ", other, self)

    def __sub__(self, other: Any) -> "Term":
        return _joined(" - ", self, other)

    def __rsub__(self, other: Any) -> "Term":
        return _joined(" - ", other, self)

    def __mul__(self, other: Any) -> "Term":
        return _joined(" * ", self, other)

    def __rmul__(self, other: Any) -> "Term":
        return _joined(" * ", other, self)

    def __truediv__(self, other: Any) -> "Term":
        return _joined(" / ", self, other)

    def __rtruediv__(self, other: Any) -> "Term":
        return _joined(" / ", other, self)

    def __floordiv__(self, other: Any) -> "Term":
        return _joined(" div ", self, other)

    def __rfloordiv__(self, other: Any) -> "Term":
        return _joined(" div ", other, self)

    def __mod__(self, other: Any) -> "Term":
        return _joined(" mod ", self, other)

    def __rmod__(self, other: Any) -> "Term":
        return _joined(" mod ", other, self)

    def __matmul__(self, other: Any) -> "Term":
        return _joined(" ++ ", self, other)

    def __rmatmul__(self, other: Any) -> "Term":
        return _joined(" ++ ", other, self)

    def __and__(self, other: Any) -> "Term":
        return _joined(" /\\ ", self, other)

    def __rand__(self, other: Any) -> "Term":
        return _joined(" /\\ ", other, self)

    def __or__(self, other: Any) -> "Term":
        return _joined(" \\/ ", self, other)

    def __ror__(self, other: Any) -> "Term":
        return _joined(" \\/ ", other, self)

    def __rshift__(self, other: Any) -> "Term":
        return _joined(" ==> ", self, other)

    def __rrshift__(self, other: Any) -> "Term":
        return _joined(" ==> ", other, self)

    def __pow__(self, other: Any) -> "Term":
        return _joined(" ^ ", self, other)

    def __rpow__(self, other: Any) -> "Term":
        return _joined(" ^ ", other, self)

    def __abs__(self) -> "Term":
        return _raw(f"(Prelude.abs {self})")

    def is_in(self, members: Any, /) -> "Term":
        """That this is a member of the set."""
        return _joined(" in ", self, members)

    def typed(self, type: str, /) -> "Term":
        """The same term, with its type stated in `.cav` notation."""
        return Term(f"{self} : {type}")


def _raw(text: str) -> Term:
    made = Term.__new__(Term)
    made._text = text
    return made


def _joined(separator: str, *operands: Any, around: str = "()") -> Term:
    return _raw(around[0] + separator.join(term(it)._text for it in operands) + around[1])


def term(value: Any, /) -> Term:
    """A Python value as a term. A string is refused, so that none is taken for code by accident."""
    match value:
        case Term():
            return value
        case bool():
            return _raw("true" if value else "false")
        case Element():
            return _raw(value.name)
        case Fraction():
            return _joined(" / ", value.numerator, value.denominator)
        case list():
            return _joined(", ", *value, around="[]")
        case tuple():
            return _joined(", ", *value)
        case set() | frozenset():
            return _raw("{" + ", ".join(sorted(term(it)._text for it in value)) + "}")
        case Data():
            return _joined(" ", _raw(_native.show_name(value.name)), *value.fields)
        case Function():
            [x] = symbols("argument'")
            body = term(value.default)
            for argument, result in reversed(value.entries):
                body = if_else(x == argument, result, body)
            return function(x, body)
    if hasattr(value, "__index__"):
        number = value.__index__()
        return _raw(str(number) if number >= 0 else f"({number})")
    advice = "; `cavil.Term` takes .cav text, and `cavil.symbols` names" * isinstance(value, str)
    raise TypeError(f"{value!r} is no term{advice}")


def symbols(names: str, /) -> tuple[Term, ...]:
    """A term for each name: `rev, length = symbols("rev length")`."""
    return tuple(_raw(_native.show_name(it)) for it in names.replace(",", " ").split())


def variables(names: str, type: str | None = None, /) -> tuple[Term, ...]:
    """A variable for each name: `m, n = variables("m n", "Int")`. Without a type it is inferred."""
    return tuple(it if type is None else it.typed(type) for it in symbols(names))


def _bound(form: str, bound: Term | Iterable[Term], body: Any) -> Term:
    names = map(str, [bound] if isinstance(bound, Term) else bound)
    return _raw(form.format(" ".join(names), term(body)))


def forall(bound: Term | Iterable[Term], body: Any, /) -> Term:
    """That `body` holds for all values of one or more variables."""
    return _bound("(forall {}. {})", bound, body)


def exists(bound: Term | Iterable[Term], body: Any, /) -> Term:
    """That `body` holds for some values of one or more variables."""
    return _bound("(exists {}. {})", bound, body)


def function(parameters: Term | Iterable[Term], body: Any, /) -> Term:
    """The function of one or more variables that gives `body`."""
    return _bound("(fun {} => {})", parameters, body)


def if_else(condition: Any, then: Any, otherwise: Any, /) -> Term:
    """`then` if the condition holds, and else `otherwise`."""
    return _raw(f"(if {term(condition)} then {term(then)} else {term(otherwise)})")


def formula_text(formula: str | Term) -> str:
    if not isinstance(formula, str | Term):
        advice = ": Python has already evaluated it" * isinstance(formula, bool)
        raise TypeError(f"a formula is a string or a Term, not {formula!r}{advice}")
    return str(formula)
