"""Which axioms a theory's conjectures exercise."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from . import _native
from ._errors import InternalError, warn
from ._options import flags
from ._progress import Progress
from ._result import Outcome
from ._theory import Theory, load

Names = Sequence[str]


class Coverage:
    """What `coverage` found. It prints as `cavil coverage` would."""

    def __init__(
        self, forms: tuple[str, str, str], source: _native.Coverage | Mapping[str, str]
    ) -> None:
        """Not for users."""
        self._forms, self._source = forms, source
        self._fields: dict[str, Any] = json.loads(forms[0])

    @property
    def covered(self) -> Names:
        """The axioms that are in a minimal set of some conjecture."""
        return list(self._fields["covered"])

    @property
    def uncovered(self) -> Names:
        return list(self._fields["uncovered"])

    @property
    def minimal_sets(self) -> Mapping[str, Sequence[Names]]:
        """By conjecture, the sets of axioms that prove it, and do not without any one of them."""
        return dict(self._fields["minimal_sets"])

    @property
    def bounded_sets(self) -> Mapping[str, Sequence[Names]]:
        """By conjecture, axioms that only leave no counterexample in the scopes searched."""
        return dict(self._fields["bounded_sets"])

    @property
    def outcomes(self) -> Mapping[str, Outcome]:
        """By conjecture, whether it follows from all its axioms."""
        return {name: Outcome(it["outcome"]) for name, it in self._fields["conjectures"].items()}

    @property
    def redundant(self) -> Mapping[str, Names]:
        """The axioms that are proved to follow from others, with those."""
        return dict(self._fields["redundant"])

    @property
    def inconsistent(self) -> Names | None:
        """Axioms that are proved to contradict each other, if any are."""
        names = self._fields["inconsistent"]
        return None if names is None else list(names)

    @property
    def prover_calls(self) -> int:
        return int(self._fields["prover_calls"])

    @cached_property
    def tests(self) -> Mapping[str, str]:
        """By file name, a problem in `.cav` for each minimal set but a conjecture's first."""
        return self._source if isinstance(self._source, Mapping) else dict(self._source.tests())

    def to_json(self) -> str:
        """One line, as from `cavil coverage --output json`."""
        return self._forms[0]

    def __repr__(self) -> str:
        return self._forms[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Coverage, (self._forms, self.tests)

    def _repr_html_(self) -> str:
        return self._forms[2]


def coverage(
    *theories: Theory | str | os.PathLike[str],
    guidance: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Coverage:
    """Finds minimal sets of axioms for the conjectures of some theories, or of some files.

    The options are the flags of `cavil coverage`, such as `prover="z3"` or `max_calls=200`.
    `guidance` is a file whose table steers the search, and keeps what it learns.
    """
    reading = {name: options.get(name) for name in ["input_format", "max_input", "max_nesting"]}
    read = [it if isinstance(it, Theory) else load(it, **reading) for it in theories]
    own, table = flags(options), None if guidance is None else os.fspath(guidance)
    with Progress(progress) as shown:
        natives = [theory._native for theory in read]
        native = _native.Coverage(natives, own, table, lambda: shown.show("forbidding axioms"))
    warn(native.warnings)
    found = Coverage(native.forms(), native)
    if (reason := found._fields["reason"]) and reason["kind"] == "internal":
        raise InternalError(reason["message"])
    return found
