"""Theories and their conjectures."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from . import _native, _strategy
from ._errors import InputError, InternalError, UndecidedError, warn
from ._model import Model
from ._options import Flags, placed
from ._progress import Progress
from ._result import Result
from ._terms import Term, formula_text

Tick = Callable[[str], None]
Imports = tuple[tuple[str, str, str, str], ...]


class Theory:
    """Definitions, axioms and conjectures. A theory never changes, and can be pickled.

    `options` are the defaults of its checks. The source is `.cav` unless `input_format` says so.
    """

    def __init__(self, source: str = "", /, **options: Any) -> None:
        self._name, self._folder = "<theory>", os.getcwd()
        self._options = {"input_format": "cav", **options}
        self._native = _native.Theory(self._name, source, self._folder, [], _reading(self._options))
        warn(self._native.warnings)

    @property
    def source(self) -> str:
        return self._native.source

    @cached_property
    def conjectures(self) -> "tuple[Conjecture, ...]":
        """Those that the source states, in order."""
        return tuple(Conjecture(self, name, at) for at, name in enumerate(self._native.conjectures))

    def conjecture(self, formula: str | Term, /) -> "Conjecture":
        """The stated conjecture of this name, or else the formula as one about this theory."""
        text = formula_text(formula)
        if isinstance(formula, str) and text in self._stated:
            return self._stated[text]
        return Conjecture(self, text, text)

    @cached_property
    def _stated(self) -> "Mapping[str, Conjecture]":
        return {it.name: it for it in reversed(self.conjectures)}

    def check(self, formula: str | Term | None = None, /, **options: Any) -> Result:
        """Checks a formula, the conjecture of that name, or with neither the only one stated."""
        if formula is not None:
            return self.conjecture(formula).check(**options)
        if len(self.conjectures) != 1:
            names = ", ".join(it.name for it in self.conjectures[:8])
            raise InputError(
                f"the theory has {len(self.conjectures)} conjectures: give a formula"
                + f", a name ({names}), or use `cavil.check_many`" * bool(names)
            )
        return self.conjectures[0].check(**options)

    def models(
        self,
        formula: str | Term = "true",
        /,
        *,
        up_to_isomorphism: bool = False,
        timeout: float | None = None,
        **options: Any,
    ) -> Iterator[Model]:
        """The models of the axioms and the formula, each once, found as they are asked for.

        `card` limits the sizes, and `timeout` the wait for each model. If a candidate could not
        be judged, the end of the list is an `UndecidedError`.
        """
        if "strategy" in options:
            raise InputError("`models` takes no `strategy`: only the relational one can list them")
        own = _reading({**self._options, **options, "timeout": timeout})
        conjecture = self.conjecture(formula)
        native, warnings = self._native.models(conjecture._question, own, up_to_isomorphism)
        warn(warnings)
        return _listed(conjecture, native, timeout or self._options.get("timeout"))

    def survey(
        self,
        formulas: Iterable[str | Term],
        models: Iterable[Model],
        /,
        *,
        timeout: float | None = None,
    ) -> list[list[bool | None]]:
        """For each model, whether each formula holds for all values of its variables.

        None says that the evaluator cannot tell, or that the model lacks a type or a constant.
        This is far faster than `eval` on each pair.
        """
        questions = [self.conjecture(it)._question for it in formulas]
        own = _reading({**self._options, "timeout": timeout or self._options.get("timeout")})
        return self._native.survey(questions, [it._live for it in models], own)

    def __reduce__(self) -> tuple[Any, ...]:
        imports = tuple(self._native.imports)
        return _read_again, (self._name, self.source, self._folder, imports, self._options)

    def __repr__(self) -> str:
        return f"<Theory {self._name} with {len(self.conjectures)} conjectures>"


@dataclass(frozen=True)
class Conjecture:
    """One thing to check. Only `Theory.conjectures` and `Theory.conjecture` make them."""

    theory: Theory
    name: str
    _question: int | str

    def check(self, *, progress: bool | None = None, **options: Any) -> Result:
        """Looks for a counterexample. A long search shows its `progress` to one who watches."""
        with Progress(progress) as shown:
            result = self._check(options, None, lambda text: shown.show(f"searching: {text}"))
        if result.reason and result.reason.kind == "internal":
            raise InternalError(result.reason.message)
        return result

    def _check(self, options: dict[str, Any], memory: _native.Memory | None, tick: Tick) -> Result:
        options = {**self.theory._options, **options}
        options["strategy"], adapters = _strategy.chosen(options.get("strategy"))
        memory = None if options.get("remote") else memory
        report = self.theory._native.check(self._question, placed(options), adapters, memory, tick)
        warn(report.warnings)
        return Result(self, report)

    def _restore(self, stored: str) -> _native.Model:
        return self.theory._native.restore(self._question, stored, _reading(self.theory._options))

    def __repr__(self) -> str:
        return f"<Conjecture {self.name}>"


def load(path: str | os.PathLike[str], /, **options: Any) -> Theory:
    """The theory in a file of any format. `options` are the defaults of its checks."""
    theory = Theory.__new__(Theory)
    theory._name, theory._folder = os.fspath(path), str(Path(path).absolute().parent)
    theory._options, theory._native = options, _native.Theory.load(theory._name, _reading(options))
    warn(theory._native.warnings)
    return theory


def check(formula: str | Term, /, **options: Any) -> Result:
    """Looks for a counterexample to a formula over the prelude.

    The options are the flags of `cavil check`, such as `timeout=5` or `card={"a": range(1, 4)}`.
    `cache` is a folder that keeps answers, and `remote` the URL of a `cavil serve`.
    """
    return prelude().conjecture(formula).check(**options)


def models(
    formula: str | Term, /, *, up_to_isomorphism: bool = False, **options: Any
) -> Iterator[Model]:
    """The values that satisfy a formula over the prelude. See `Theory.models`."""
    return prelude().models(formula, up_to_isomorphism=up_to_isomorphism, **options)


@cache
def prelude() -> Theory:
    return Theory()


def _reading(options: Mapping[str, Any]) -> Flags:
    return placed({**options, "strategy": None})[0]


def _listed(
    conjecture: Conjecture, native: _native.Models, timeout: float | None
) -> Iterator[Model]:
    def tick() -> None:
        if timeout is not None and time.monotonic() > asked + timeout:
            raise UndecidedError("the time limit was reached", "timeout")

    while True:
        asked = time.monotonic()
        if (model := native.next(tick)) is None:
            return
        yield Model(model, conjecture)


def _read_again(
    name: str, source: str, folder: str, imports: Imports, options: dict[str, Any]
) -> Theory:
    theory = Theory.__new__(Theory)
    theory._name, theory._folder, theory._options = name, folder, options
    theory._native = _read_once(name, source, folder, imports, tuple(_reading(options)))
    return theory


@lru_cache(maxsize=8)
def _read_once(
    name: str, source: str, folder: str, imports: Imports, own: tuple[tuple[str, str], ...]
) -> _native.Theory:
    """A worker gets one theory with each of many conjectures."""
    return _native.Theory(name, source, folder, list(imports), list(own))
