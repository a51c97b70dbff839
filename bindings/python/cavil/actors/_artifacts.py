"""Artifacts: the typed texts and files that actors pass to one another."""

import os
from pathlib import Path
from typing import Any, ClassVar

from .. import _native

_BUILT_IN = _native.ArtifactType.built_in()
_classes: dict[str, type["Artifact"]] = {}


class Artifact:
    """A text, a `Path`, or with neither the lack of one. A subclass is a new type of artifact."""

    _type: ClassVar[_native.ArtifactType] = _BUILT_IN["Artifact"]

    def __init_subclass__(cls) -> None:
        is_built_in = cls.__module__ == __name__
        cls._type = _BUILT_IN[cls.__name__] if is_built_in else cls._type.subtype(cls.__name__)
        if is_built_in or cls.__name__ not in _BUILT_IN:
            _classes[cls.__name__] = cls

    def __init__(self, content: str | os.PathLike[str] | None = None, /) -> None:
        text, path = (content, None) if isinstance(content, str) else (None, content)
        self._native = _native.Artifact(self._type, text, Path(path) if path else None)

    @property
    def path(self) -> Path | None:
        return self._native.path

    @property
    def text(self) -> str | None:
        """The text, or that of the file. None if it is absent or a folder."""
        is_file = self.path and self.path.is_file()
        return self.path.read_text("utf-8") if self.path and is_file else self._native.text

    def __bool__(self) -> bool:
        """Whether it is present."""
        return self._native.text is not None or self.path is not None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(self.path or self._native.text) * bool(self)})"


_classes["Artifact"] = Artifact


def class_named(name: str) -> type[Artifact]:
    return _classes.get(name, Artifact)


def wrapped(native: _native.Artifact) -> Artifact:
    kind = class_named(native.kind)
    artifact = kind.__new__(kind)
    artifact._native = native
    return artifact


def coerced(value: Any, kind: type[Artifact]) -> _native.Artifact:
    """An artifact as it is, and anything else as the content of one of this kind."""
    return (value if isinstance(value, Artifact) else kind(value))._native


class Verdict(Artifact):
    """Equal to another of the same class, and to its `value`: "true", "false" and so on."""

    TRUE: ClassVar["Verdict"]
    FALSE: ClassVar["Verdict"]
    UNKNOWN: ClassVar["Verdict"]
    TIMEOUT: ClassVar["Verdict"]
    ERROR: ClassVar["Verdict"]

    @property
    def value(self) -> str:
        return self._native.verdict.lower()

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Verdict) else other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        raise TypeError("a verdict has no truth value: compare it, as with `Verdict.TRUE`")

    def __repr__(self) -> str:
        return f"Verdict.{self.value.upper()}"


Verdict.TRUE, Verdict.FALSE, Verdict.UNKNOWN = map(Verdict, ["true", "false", "unknown"])
Verdict.TIMEOUT, Verdict.ERROR = map(Verdict, ["TIMEOUT", "ERROR"])


class BehaviorDescription(Artifact):
    """Whatever describes behaviour."""


class Program(BehaviorDescription):
    """What a verifier is asked about."""


class CProgram(Program):
    """A program in C."""


class JavaProgram(Program):
    """A program in Java, of one or more files."""


class Theory(Program):
    """Definitions, axioms and conjectures."""


class Specification(Artifact):
    """What is asked of a program."""


class BehaviorSpecification(Specification):
    """A property to verify."""


class TestSpecification(Specification):
    """A criterion of coverage."""


class Justification(Artifact):
    """Whatever backs a result."""


class Witness(Justification):
    """Evidence for a verdict, such as a model."""


class ReachabilityWitness(Witness):
    """A path to an error."""


class Condition(Justification):
    """What has been checked already."""


class TestGoal(Condition):
    """Goals of testing, one a line."""


class TestSuite(Justification):
    """A folder of tests."""


class Predicates(Artifact):
    """Predicates by program location, as in CPAchecker's `predmap.txt`."""


class FeatureVector(Artifact):
    """The features of a problem."""


class ClassificationConfidence(Artifact):
    """The text `CLASS CONFIDENCE`."""


class AtomicActorDefinition(Artifact):
    """The name of a registered actor, or the file that defines one."""


class ActorDefinitionDirectory(Artifact):
    """A folder of such files."""
