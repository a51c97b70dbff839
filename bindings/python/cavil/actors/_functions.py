"""Python functions as actors."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, get_type_hints

from .. import _native
from . import _artifacts
from ._artifacts import Artifact, coerced, wrapped
from ._compositions import Actor

Ports = dict[str, type[Artifact]]
Given = list[tuple[str, _native.Artifact]]

# The port of an only output, by its type. These are the names that the ready actors use.
_USUAL_PORTS: Mapping[type, str] = {
    _artifacts.Verdict: "verdict",
    _artifacts.Witness: "witness",
    _artifacts.Program: "program",
    _artifacts.TestSpecification: "test_spec",
    _artifacts.Specification: "spec",
    _artifacts.TestSuite: "test_suite",
    _artifacts.Condition: "condition",
    _artifacts.Predicates: "predicates",
    _artifacts.FeatureVector: "feature_vector",
    _artifacts.ClassificationConfidence: "classification",
}


def actor(function: Callable[..., Any], /) -> Actor:
    """Makes an actor of a function. Each parameter is an input, annotated with its artifact type.

    The result is annotated with one artifact type, or with a `NamedTuple`, `TypedDict` or
    dataclass whose fields are the outputs. An exception gives the verdict ERROR. The function runs
    in this process, on another thread, and is not interrupted.
    """
    hints, name = get_type_hints(function), function.__name__
    inputs = _ports(name, {it: hints.get(it) for it in inspect.signature(function).parameters})
    returned = hints.get("return")
    is_single = _is_artifact(returned)
    if not isinstance(returned, type):
        raise TypeError(
            f"annotate the result of {name} with an artifact type, or a NamedTuple of them"
        )
    usual = next((_USUAL_PORTS[it] for it in returned.__mro__ if it in _USUAL_PORTS), None)
    outputs = _ports(
        name,
        {usual or returned.__name__.lower(): returned} if is_single else get_type_hints(returned),
    )

    def act(given: Given) -> Given:
        result = function(**{port: wrapped(it) for port, it in given if port in inputs})
        if is_single or isinstance(result, tuple):
            result = dict(zip(outputs, [result] if is_single else result, strict=True))
        values = (
            result if isinstance(result, Mapping) else {it: getattr(result, it) for it in outputs}
        )
        return [(port, coerced(values.get(port), kind)) for port, kind in outputs.items()]

    sides = ([(port, it._type) for port, it in side.items()] for side in (inputs, outputs))
    return Actor(_native.Composition.function(name, next(sides), next(sides), act))


def _is_artifact(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Artifact)


def _ports(name: str, hints: Mapping[str, Any]) -> Ports:
    for port, hint in hints.items():
        if not _is_artifact(hint):
            raise TypeError(f"annotate `{port}` of {name} with an artifact type, such as Program")
    return dict(hints)
