"""Programs, their suites, and the answers about them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .. import _native, _theory
from .._errors import InputError, InternalError
from .._options import flags, placed
from .._progress import Progress
from .._result import Result
from ..lts import Validation

Path = str | os.PathLike[str]


class Verification(Result):
    """The answer about one property of a program."""

    _witnesses: dict[str, str]

    @property
    def inputs(self) -> list[tuple[str, int | float]] | None:
        """The name and the value of each input of the run that was found, in order."""
        inputs = self._fields.get("inputs")
        return None if inputs is None else [(it["name"], _number(it["value"])) for it in inputs]

    @property
    def path(self) -> list[int] | None:
        """The lines of that run's first statements."""
        path = self._fields.get("path")
        return None if path is None else list(path)

    def to_witness(self, form: Literal["json", "graphml", "yaml"] = "json", /) -> str:
        """The text of a file for `cavil validate`, in Cavil's format or one of SV-COMP's."""
        if form not in self._witnesses:
            raise InputError(f"this result has a witness only as {', '.join(self._witnesses)}")
        return self._witnesses[form]

    def __reduce__(self) -> tuple[Any, ...]:
        return Verification, (None, self._record()), {"_witnesses": self._witnesses}


@dataclass(frozen=True, kw_only=True)
class Goal:
    """Something for a test to reach. `status` is "covered", "infeasible" or "open"."""

    name: str
    line: int
    text: str
    status: str


class Suite:
    """Tests, with what is known of each goal. It prints as `cavil testgen` does."""

    def __init__(self, report: str, text: str, files: Iterable[tuple[str, str]]) -> None:
        """Not for users."""
        self._fields, self._text, self._files = json.loads(report), text, dict(files)

    @property
    def goals(self) -> list[Goal]:
        return [Goal(**it) for it in self._fields["goals"]]

    @property
    def tests(self) -> list[list[int | float]]:
        """The inputs of each, with the given tests first."""
        return [[*map(_number, it["inputs"])] for it in self._fields["tests"]]

    @property
    def files(self) -> Mapping[str, str]:
        """The texts of Test-Comp's files and of `harness.c`, by their names."""
        return dict(self._files)

    def to_json(self) -> str:
        return json.dumps(self._fields)

    def __repr__(self) -> str:
        return self._text


class Program:
    """A C program. `options` are those of `cavil check`, and the defaults of its methods."""

    def __init__(self, source: str, /, **options: Any) -> None:
        self._theory = _theory.Theory(source, **{"input_format": "c", **_plain(options)})

    def check(self, *, progress: bool | None = None, **options: Any) -> Verification:
        """Looks for a run that breaks the property, or for a task definition its first one."""
        own = placed(self._options(options))
        with Progress(progress) as shown:
            report = self._theory._native.check(0, own, [], None, lambda _: shown.show("searching"))
        result = Verification(None, report)
        if result.reason and result.reason.kind == "internal":
            raise InternalError(result.reason.message)
        result._witnesses = {"json": report.witness(), **dict(report.exports())}
        return result

    def generate_tests(
        self, criterion: Path = "branches", /, *, given: Iterable[Path] = (), **options: Any
    ) -> Suite:
        """Covers "branches", "statements" or a `.prp` file's goals. `given` are files of tests."""
        tests = [(os.fspath(it), _native.read_text(os.fspath(it))) for it in given]
        own = flags(self._options(options))
        return Suite(
            *_native.generate_tests(self._theory._native, os.fspath(criterion), tests, own)
        )

    def validate(self, witness: Verification | str, /, **options: Any) -> Validation:
        """Judges a result, or the text of a witness in any of the three formats."""
        text = witness if isinstance(witness, str) else witness.to_witness()
        validity, reason = _native.validate(
            self._theory._native, text, flags(self._options(options))
        )
        return Validation(validity=validity, reason=reason)

    def _options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {**self._theory._options, **_plain(options)}

    def __repr__(self) -> str:
        return f"<Program {self._theory._name}>"


def load(path: Path, /, **options: Any) -> Program:
    """The program in a C file, or in an SV-COMP task definition."""
    program = Program.__new__(Program)
    program._theory = _theory.load(path, **_plain(options))
    return program


def _plain(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: os.fspath(it) if isinstance(it, os.PathLike) else it for key, it in options.items()
    }


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text.partition("(")[0])
