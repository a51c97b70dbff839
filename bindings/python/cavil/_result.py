"""What a check found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NoReturn

from . import _native
from ._errors import InputError, UndecidedError
from ._model import Model
from ._terms import Term

if TYPE_CHECKING:
    from ._theory import Conjecture

Record = dict[str, Any]


class Outcome(str, Enum):
    """Each is equal to its name in lower case."""

    COUNTEREXAMPLE = "counterexample"
    POTENTIAL = "potential"
    NONE = "none"
    PROVED = "proved"
    UNKNOWN = "unknown"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Reason:
    """Why an outcome is not stronger, or what it takes on trust."""

    kind: str
    message: str

    def __str__(self) -> str:
        return self.message


class Result:
    """The answer about one conjecture. It prints as `cavil check` would."""

    def __init__(self, conjecture: "Conjecture | None", source: _native.Report | Record) -> None:
        """Not for users. A record is what `_record` gave, in this process or another."""
        self._conjecture = conjecture
        self._source = source

    @classmethod
    def _failed(cls, file: str, name: str, error: BaseException) -> "Result":
        """The result of a problem that could not be checked."""
        kind = "input" if isinstance(error, InputError) else "failure"
        message = str(error) if kind == "input" else f"{type(error).__name__}: {error}"
        fields = {
            **{"format": 1, "file": file, "conjecture": name, "outcome": "unknown"},
            **{"model": None, "domains": {}, "scopes": [], "assumes": []},
            **{"reason": {"kind": kind, "message": message}, "strategy": None, "seconds": 0.0},
        }
        stored: Record = {"text": f"{name}: unknown ({message})", "models": [], "stored": []}
        return cls(None, {**fields, "python": stored})

    @cached_property
    def _fields(self) -> Record:
        if isinstance(self._source, dict):
            return {key: value for key, value in self._source.items() if key != "python"}
        fields: Record = json.loads(self._source.json())
        return fields

    def _record(self) -> Record:
        if isinstance(self._source, dict):
            return self._source
        data, stored = [it._data for it in self.models], [it._stored() for it in self.models]
        return {**self._fields, "python": {"text": str(self), "models": data, "stored": stored}}

    @property
    def name(self) -> str:
        """The conjecture's name, or its text if it was given as a formula."""
        return self._conjecture.name if self._conjecture else str(self._fields["conjecture"])

    @property
    def outcome(self) -> Outcome:
        source = self._source
        return Outcome(source["outcome"] if isinstance(source, dict) else source.outcome)

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """The counterexamples, of which the option `counterexamples` asks for several."""
        if not isinstance(self._source, dict):
            return tuple(Model(it, self._conjecture) for it in self._source.models())
        own = self._source["python"]
        stored = own.get("stored", [])
        # Some lines of format 1 have the first model in a whole witness instead.
        if own.get("witness"):
            stored = [json.dumps(json.loads(own["witness"])["claims"][0]["model"])]
        pairs = zip_longest(own["models"], stored)
        return tuple(Model(data, self._conjecture, text) for data, text in pairs)

    @property
    def model(self) -> Model | None:
        """The counterexample, or the potential one."""
        return self.models[0] if self.models else None

    @property
    def assumes(self) -> tuple[Reason, ...]:
        """What the outcome takes on trust."""
        return tuple(Reason(it["kind"], it["message"]) for it in self._fields["assumes"])

    @property
    def reason(self) -> Reason | None:
        """Why the outcome is not stronger."""
        if not isinstance(self._source, dict):
            return Reason(*own) if (own := self._source.reason) else None
        reason = self._fields["reason"]
        return Reason(reason["kind"], reason["message"]) if reason else None

    @property
    def scopes(self) -> tuple[Mapping[str, int], ...]:
        """The scopes that were searched to the end."""
        return tuple(self._fields["scopes"])

    @property
    def vacuity(self) -> Reason | None:
        """A sign that `none` or `proved` says nothing about the conclusion."""
        vacuity = self._fields.get("vacuity")
        return Reason(vacuity["kind"], vacuity["message"]) if vacuity else None

    @property
    def suggestion(self) -> str | None:
        """A guess at a missing premise, if the option `suggest` found one."""
        return self._fields.get("suggestion")

    @property
    def strategy(self) -> str | None:
        """The strategy that the outcome is owed to."""
        return self._fields.get("strategy")

    @property
    def cached(self) -> bool:
        """Whether the answer came from a cache."""
        return bool(self._fields.get("cached"))

    @property
    def seconds(self) -> float:
        return float(self._fields["seconds"])

    def eval(self, term: str | Term, /, *, timeout: float | None = None) -> Any:
        """The value of a term in the model."""
        if self.model is None:
            raise UndecidedError(f"there is no model: the outcome is {self.outcome}", "undecided")
        return self.model.eval(term, timeout=timeout)

    def to_json(self) -> str:
        """One line, as from `cavil check --output json`."""
        return json.dumps(self._fields, ensure_ascii=False, separators=(",", ":"))

    def to_row(self) -> dict[str, Any]:
        """Flat values, for a row of a data frame."""
        fields, model = self._fields, self._fields["model"]
        return {
            "file": fields["file"],
            "conjecture": self.name,
            "outcome": fields["outcome"],
            "model": None if model is None else "; ".join(map(" = ".join, model.items())),
            "elements": None if model is None else sum(map(len, fields["domains"].values())),
            "scopes": len(fields["scopes"]),
            "assumes": "; ".join(map(str, self.assumes)) or None,
            "reason": str(self.reason) if self.reason else None,
            "strategy": self.strategy,
            "seconds": self.seconds,
        }

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a result has five outcomes and no truth value: "
            'test `result.outcome == "counterexample"`, or `result.model`'
        )

    def __repr__(self) -> str:
        if isinstance(self._source, dict):
            return str(self._source["python"]["text"])
        return self._source.text()

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._conjecture, self._record())

    def _repr_html_(self) -> str | None:
        fields = json.dumps({**self._fields, "conjecture": self.name})
        return _native.result_html(fields, [json.dumps(it._data) for it in self.models])
