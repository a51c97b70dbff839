"""Models, automata, and the answers about them."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .. import _native
from .._errors import InputError, InternalError
from .._options import flags, placed
from .._progress import Progress
from .._result import Result


class Automaton:
    """A transition system that starts in state 0. It prints as FSP, and a notebook draws it."""

    def __init__(self, fields: dict[str, Any]) -> None:
        """Not for users."""
        self._fields = fields

    @property
    def states(self) -> int:
        """How many it has. The error does not count."""
        return int(self._fields["states"])

    @property
    def alphabet(self) -> list[str]:
        return list(self._fields["alphabet"])

    @property
    def transitions(self) -> list[tuple[int, str, int]]:
        """Each source, action and target. The error is -1, and the internal action is `tau`."""
        return [(start, label or "tau", end) for start, label, end in self._fields["transitions"]]

    def to_fsp(self, name: str = "A", /) -> str:
        return self._forms(name)[0]

    def to_aut(self) -> str:
        return self._forms("A")[1]

    def to_svg(self) -> str | None:
        """None if it is empty, or too large to make out."""
        return self._forms("A")[2]

    def _forms(self, name: str) -> tuple[str, str, str | None]:
        return _native.automaton_forms(json.dumps(self._fields), name)

    def __repr__(self) -> str:
        return self.to_fsp().rstrip()

    def _repr_html_(self) -> str | None:
        return self.to_svg()


class Verification(Result):
    """The answer about one target."""

    _witness: str

    @property
    def trace(self) -> list[str] | None:
        """The actions that lead to the fault."""
        trace = self._fields.get("trace")
        return None if trace is None else list(trace)

    @property
    def states(self) -> int | None:
        """The most states in any one search."""
        return self._fields.get("states")

    @property
    def assumptions(self) -> list[Automaton]:
        """What the components take for granted, in their order."""
        return [Automaton(it) for it in self._fields.get("assumptions", [])]

    def to_witness(self) -> str:
        """The text of the file that `cavil validate` reads."""
        return self._witness

    def __reduce__(self) -> tuple[Any, ...]:
        return Verification, (None, self._record()), {"_witness": self._witness}


@dataclass(frozen=True, kw_only=True)
class Validation:
    """`validity` is "confirmed", "refuted" or "unknown"."""

    validity: str
    reason: str


class Model:
    """Some processes and compositions. A target is the name of one, or `A || B(3)` and the like.

    It may be left out if there is just one composition. The options are those of `cavil check`.
    """

    def __init__(self, source: str, /) -> None:
        self._texts = [("model.aut" if source.lstrip().startswith("des") else "model.lts", source)]
        self._read()

    def _read(self) -> None:
        self._native = _native.Theory.together(self._texts, [])

    @property
    def targets(self) -> list[str]:
        """The compositions."""
        return self._native.conjectures

    def check(
        self, target: str | None = None, /, *, progress: bool | None = None, **options: Any
    ) -> Verification:
        """Looks for a way to an error, with options such as `rule="asym"` or `deadlock=True`."""
        own = placed({**options, "target": self._target(target)})
        with Progress(progress) as shown:
            report = self._native.check(0, own, [], None, lambda _: shown.show("searching"))
        result = Verification(None, report)
        if result.reason and result.reason.kind == "internal":
            raise InternalError(result.reason.message)
        result._witness = report.witness()
        return result

    def assume(
        self,
        target: str | None = None,
        /,
        *,
        component: str | Iterable[str] = (),
        alphabet: Iterable[str] | None = None,
        **options: Any,
    ) -> Automaton:
        """The weakest assumption of a component, as `cavil assume` gives it."""
        own = flags({**options, "target": self._target(target)})
        names, actions = _listed(component), None if alphabet is None else _listed(alphabet)
        return Automaton(json.loads(_native.weakest_assumption(self._native, names, actions, own)))

    def compose(self, target: str | None = None, /, **options: Any) -> Automaton:
        """All of a target as one automaton."""
        own = flags({**options, "target": self._target(target)})
        return Automaton(json.loads(_native.composition(self._native, own)))

    def validate(
        self, witness: Verification | str, target: str | None = None, /, **options: Any
    ) -> Validation:
        """Judges a trace or assumptions on this model, which need not be where they were found."""
        text = witness if isinstance(witness, str) else witness.to_witness()
        own = flags({**options, "target": target})
        validity, reason = _native.validate(self._native, text, own)
        return Validation(validity=validity, reason=reason)

    def _target(self, target: str | None) -> str:
        if target is None and len(self.targets) > 1:
            raise InputError(f"name a target: {', '.join(self.targets[:30])}")
        return self.targets[0] if target is None else target

    def __getstate__(self) -> list[tuple[str, str]]:
        return self._texts

    def __setstate__(self, texts: list[tuple[str, str]]) -> None:
        self._texts = texts
        self._read()

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.targets[:8])}>"


def load(*paths: str | os.PathLike[str]) -> Model:
    """The model that some `.lts` and `.aut` files form."""
    model = Model.__new__(Model)
    model.__setstate__([(os.fspath(it), _native.read_text(os.fspath(it))) for it in paths])
    return model


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
