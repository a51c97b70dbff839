"""Models, as mappings from names to Python values."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._errors import UndecidedError
from ._options import flags
from ._terms import Term, formula_text
from ._values import Element, from_steps

if TYPE_CHECKING:
    from ._theory import Conjecture


class Binding(NamedTuple):
    type: str
    text: str
    steps: list[Any]


class Model(Mapping[str, Any]):
    """The values of the variables and of the uninterpreted constants, by name."""

    def __init__(
        self,
        source: _native.Model | dict[str, Any],
        conjecture: "Conjecture | None" = None,
        stored: str | None = None,
    ) -> None:
        """Not for users. One that was stored has its data, and a text to restore it from."""
        self._source = source
        self._conjecture = conjecture
        self._kept = stored
        self._values: dict[str, Any] = {}

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self._source if isinstance(self._source, dict) else json.loads(self._source.data())

    @cached_property
    def _bindings(self) -> dict[str, Binding]:
        return {name: Binding(*rest) for name, *rest in self._data["values"]}

    @cached_property
    def _live(self) -> _native.Model:
        if not isinstance(self._source, dict):
            return self._source
        if self._conjecture is None or self._kept is None:
            raise UndecidedError("only the values of this model were stored", "unsupported")
        return self._conjecture._restore(self._kept)

    def _stored(self) -> str | None:
        return self._kept if isinstance(self._source, dict) else self._source.stored()

    @cached_property
    def domains(self) -> Mapping[str, tuple[Element, ...]]:
        """The elements of each type variable and uninterpreted type."""
        return {
            type: tuple(Element(type, index, name) for index, name in enumerate(names))
            for type, names in self._data["domains"].items()
        }

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = from_steps(self._bindings[name].steps)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bindings)

    def __len__(self) -> int:
        return len(self._bindings)

    def __bool__(self) -> bool:
        """True even with no values, so that `if result.model:` asks whether there is one."""
        return True

    def text(self, name: str, /) -> str:
        """A value as `.cav` text."""
        return self._bindings[name].text

    def eval(self, term: str | Term, /, *, timeout: float | None = None) -> Any:
        """The value of a term, which may use the variables and the names of elements.

        Raises `UndecidedError` if the evaluator cannot work it out.
        """
        return from_steps(
            json.loads(self._live.eval(formula_text(term), flags({"timeout": timeout})))
        )

    def __repr__(self) -> str:
        return f"<Model {', '.join(f'{name} = {it.text}' for name, it in self._bindings.items())}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._data, self._conjecture, self._stored())

    def _repr_html_(self) -> str | None:
        return _native.model_html(json.dumps(self._data))
