"""The values of models that Python has no type for."""

import reprlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import quote, unquote

# What a class pattern can ask for, by position.
_POSITIONS = tuple(f"_{at}" for at in range(64))


@dataclass(frozen=True, order=True, repr=False)
class Element:
    """An element of an uninterpreted type. It can index a list, counting from 0."""

    type: str
    index: int
    name: str = field(compare=False)

    def __index__(self) -> int:
        return self.index

    def __repr__(self) -> str:
        return self.name


class Data:
    """A constructor with its fields. Those of a record are attributes too.

    `case Data("Node", (left, key, right))` matches one, and so does `case Node(left, key, right)`
    with a class from `constructors`. A value of a codatatype may contain itself.
    """

    __slots__ = ("_labels", "fields")
    __match_args__: ClassVar[tuple[str, ...]] = ("name", "fields")
    name: ClassVar[str]
    fields: tuple[Any, ...]
    _labels: Sequence[str]

    def __init__(self, *fields: Any) -> None:
        self.fields = fields
        self._labels = ()

    def __getattr__(self, attribute: str) -> Any:
        if attribute not in Data.__slots__:
            for names in (self._labels, _POSITIONS[: len(self.fields)]):
                if attribute in names:
                    return self.fields[names.index(attribute)]
        raise AttributeError(f"{self.name} has no field {attribute!r}")

    def field(self, label: str, /) -> Any:
        """A record's field, even one that is called `name` or `fields`."""
        return self.fields[self._labels.index(label)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Data):
            return NotImplemented
        pending: list[tuple[object, object]] = [(self, other)]
        assumed: set[tuple[int, int]] = set()
        while pending:
            left, right = pending.pop()
            if isinstance(left, Data) and isinstance(right, Data):
                if (id(left), id(right)) not in assumed:
                    assumed.add((id(left), id(right)))
                    pending.append((left.fields, right.fields))
                if left.name != right.name:
                    return False
            elif isinstance(left, list | tuple) and isinstance(right, list | tuple):
                if len(left) != len(right):
                    return False
                pending.extend(zip(left, right, strict=True))
            elif isinstance(left, Data) or isinstance(right, Data) or left != right:
                return False
        return True

    def __hash__(self) -> int:
        # No deeper than this, since the value may be cyclic.
        flat = (it.name if isinstance(it, Data) else it for it in self.fields)
        return hash((self.name, *(it for it in flat if isinstance(it, int | str | Element))))

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        labels = [f"{label}=" for label in self._labels] or [""] * len(self.fields)
        fields = (label + repr(it) for label, it in zip(labels, self.fields, strict=True))
        return f"{self.name}({', '.join(fields)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (self.name,), (None, {"fields": self.fields, "_labels": self._labels})

    def _repr_html_(self) -> str | None:
        from ._drawing import value_html

        return value_html(self)


_classes: dict[str, type[Data]] = {}
_CLASS_PREFIX = "Data_"


def _constructor(name: str) -> type[Data]:
    if name not in _classes:
        members = {"name": name, "__slots__": (), "__match_args__": _POSITIONS}
        members["__qualname__"] = _CLASS_PREFIX + quote(name).replace(".", "%2E")
        _classes.setdefault(name, type(name.replace("\0", ""), (Data,), members))
    return _classes[name]


if not TYPE_CHECKING:

    def __getattr__(attribute: str) -> type[Data]:
        """Pickle finds a class by its name, so that of a constructor is made when it is sought."""
        if not attribute.startswith(_CLASS_PREFIX):
            raise AttributeError(f"module {__name__!r} has no attribute {attribute!r}")
        return _constructor(unquote(attribute.removeprefix(_CLASS_PREFIX)))


def _blank(name: str) -> Data:
    return _constructor(name)()


def constructors(names: str, /) -> tuple[type[Data], ...]:
    """Classes to build and match values with: `Leaf, Node = constructors("Leaf Node")`."""
    return tuple(map(_constructor, names.replace(",", " ").split()))


class Function:
    """A function that is `default` except at its `entries`. It takes its arguments all at once
    or one by one. A set that lacks only finitely many values is one too, and works with `in`."""

    __slots__ = ("_results", "default", "entries")
    entries: list[tuple[Any, Any]]
    default: Any

    def __init__(self, entries: Iterable[tuple[Any, Any]], /, default: Any) -> None:
        self._results: dict[Hashable, Any] = {}
        self.entries = []
        self.default = default
        for argument, result in entries:
            if frozen(argument) not in self._results:
                self._results[frozen(argument)] = result
                self.entries.append((argument, result))

    def __call__(self, argument: Any, /, *more: Any) -> Any:
        result = self._results.get(_key(argument, self._results), self.default)
        if len(more) == 1 and isinstance(result, frozenset):
            result = Set(result)
        return result(*more) if more else result

    def __contains__(self, member: object) -> bool:
        return self(member) is True

    def __eq__(self, other: object) -> bool:
        """Whether the descriptions agree. On a finite type, those of equal functions may not."""
        if not isinstance(other, Function):
            return NotImplemented
        arguments = [*self._results, *other._results]
        return bool(self.default == other.default) and all(
            self(it) == other(it) for it in arguments
        )

    def __hash__(self) -> int:
        return hash(frozen(self.default))

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        return f"Function({self.entries!r}, default={self.default!r})"

    def _repr_html_(self) -> str | None:
        from ._drawing import value_html

        return value_html(self)


class Set(frozenset[Any]):
    """A set is also a predicate, so it can be called."""

    def __call__(self, member: Any, /) -> bool:
        return _key(member, self) in self

    def __repr__(self) -> str:
        return repr(frozenset(self))


def _key(argument: Any, keys: Iterable[Any]) -> Any:
    """An element may be given by its number."""
    if type(argument) is int and isinstance(sample := next(iter(keys), None), Element):
        return Element(sample.type, argument, "")
    return frozen(argument)


def frozen(value: Any) -> Any:
    """The value as a member of a set, where a list is a tuple."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(map(frozen, value)) if isinstance(value, set) else value


def from_steps(steps: Iterable[Any]) -> Any:
    """The value that the native module wrote as steps for a stack machine."""
    stack: list[Any] = []
    loops: list[Data] = []

    def take(count: int) -> list[Any]:
        taken = stack[len(stack) - count :]
        del stack[len(stack) - count :]
        return taken

    for step in steps:
        value: Any
        match step:
            case ["integer", digits]:
                value = int(digits, 16)
            case ["fraction"]:
                value = Fraction(*take(2))
            case ["element", type_name, index, name]:
                value = Element(type_name, index, name)
            case ["list", count]:
                value = take(count)
            case ["tuple", count]:
                value = tuple(take(count))
            case ["data", count, name, labels]:
                value = _constructor(name)(*take(count))
                value._labels = labels
            case ["open", name]:
                loops.append(_blank(name))
                continue
            case ["back", outer]:
                value = loops[-1 - outer]
            case ["close", count]:
                value = loops.pop()
                value.fields = tuple(take(count))
            case ["function", count]:
                *flat, default = take(count)
                value = Function(zip(flat[::2], flat[1::2], strict=True), default)
                if default is False:
                    value = Set(frozen(it) for it, holds in value.entries if holds)
            case _:
                value = step
        stack.append(value)
    return stack.pop()
