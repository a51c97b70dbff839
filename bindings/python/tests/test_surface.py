"""The package's public names, which must be supported for ever.

After a change that is meant, run this file with Python to write surface.txt again.
"""

import inspect
import pkgutil
from pathlib import Path

import cavil
import pytest
from cavil import actors, c, lts, relational

SNAPSHOT = Path(__file__).with_name("surface.txt")
MODULES = [cavil, actors, c, lts, relational]
# Only the package makes these. Any other such class says so in the docstring of its `__init__`.
MADE_BY_CAVIL = [cavil.Conjecture, cavil.Outcome, actors.Guard, actors.Port, actors.Trace]
# The fields of these never change, so they may be given either way.
PLAIN_VALUES = [cavil.Element, cavil.Function, cavil.Reason]
PROTOCOLS = {"__hash__", "__init__", "__init_subclass__", "__reduce__", "__repr__", "__str__"}


def is_own(kind):
    return kind.__module__.partition(".")[0] == "cavil"


def signature(function):
    """Without annotations, whose text depends on the version of Python."""
    found = inspect.signature(function)
    bare = [it.replace(annotation=it.empty) for it in found.parameters.values()]
    return found.replace(parameters=bare, return_annotation=found.empty)


def has_constructor(kind):
    is_hidden = (kind.__init__.__doc__ or "").startswith("Not for users")
    return inspect.isfunction(kind.__init__) and not is_hidden and kind not in MADE_BY_CAVIL


def members(kind):
    """Its own, and those of its bases that have no public name."""
    exported = {it for module in MODULES for it in module.__all__}
    found = {}
    for owner in reversed(kind.__mro__):
        if owner is kind or (is_own(owner) and owner.__name__ not in exported):
            found |= dict.fromkeys(inspect.get_annotations(owner)) | vars(owner)
    for name, member in sorted(found.items()):
        is_written = inspect.isfunction(member) and member.__code__.co_filename.endswith(".py")
        is_operator = name.startswith("__") and name not in PROTOCOLS and is_written
        if not name.startswith("_") or (is_operator and member.__module__.startswith("cavil.")):
            yield name, member


def surface():
    """Each public name, with its signature if it can be called."""
    for module in MODULES:
        for name in sorted(module.__all__):
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.isclass(thing):
                yield path, thing, signature(thing) if inspect.isfunction(thing) else None
                continue
            bases = [it.__name__ for it in thing.__bases__ if it.__name__ not in ("object", "Node")]
            yield f"{path}: class({', '.join(bases)})", thing, None
            if has_constructor(thing) and "__init__" in vars(thing):
                yield path, thing, signature(thing)
            for own, member in members(thing):
                is_method = inspect.isfunction(member) and not own.startswith("_")
                yield f"{path}.{own}", member, signature(member) if is_method else None


def text():
    return "".join(f"{path}{found or ''}\n" for path, _, found in surface())


def test_the_surface_is_the_one_that_was_promised():
    assert text() == SNAPSHOT.read_text()


def test_no_parameter_has_both_a_position_and_a_name_to_keep():
    loose = [
        f"{path}: {it.name}"
        for path, thing, found in surface()
        if found and not any(thing is it for it in PLAIN_VALUES)
        for it in found.parameters.values()
        if it.kind is it.POSITIONAL_OR_KEYWORD and it.name != "self"
    ]
    assert loose == []


@pytest.mark.parametrize("module", MODULES, ids=lambda it: it.__name__)
def test_nothing_is_exported_by_accident(module):
    names = {*vars(module), *(it.name for it in pkgutil.iter_modules(module.__path__))}
    others = {it for it in names if not it.startswith("_")} - {*module.__all__}
    own = {"actors", "c", "lts", "relational", "load_ipython_extension"}
    assert others == (own if module is cavil else set())


if __name__ == "__main__":
    SNAPSHOT.write_text(text())
