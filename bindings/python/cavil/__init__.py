"""Finds counterexamples to putative theorems.

>>> import cavil
>>> result = cavil.check("sum xs = 3 ==> length xs != 1")
>>> result.outcome == "counterexample"
True
>>> result.model["xs"]
[3]
"""

from typing import Any as _Any

from . import _native
from ._batch import Batch, check_many
from ._coverage import Coverage, coverage
from ._errors import CavilWarning, Error, InputError, InternalError, RemoteError, UndecidedError
from ._model import Model
from ._result import Outcome, Reason, Result
from ._strategy import Problem, Strategy
from ._terms import Term, exists, forall, function, if_else, symbols, term, variables
from ._theory import Conjecture, Theory, check, load, models
from ._values import Data, Element, Function, constructors

__all__ = [
    "Batch",
    "CavilWarning",
    "Conjecture",
    "Coverage",
    "Data",
    "Element",
    "Error",
    "Function",
    "InputError",
    "InternalError",
    "Model",
    "Outcome",
    "Problem",
    "Reason",
    "RemoteError",
    "Result",
    "Strategy",
    "Term",
    "Theory",
    "UndecidedError",
    "check",
    "check_many",
    "constructors",
    "coverage",
    "exists",
    "forall",
    "function",
    "if_else",
    "load",
    "models",
    "symbols",
    "term",
    "variables",
]

__version__ = _native.version()

# Tracebacks and pickles then have the public names, which stay where they are.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name


def load_ipython_extension(shell: _Any, /) -> None:
    """Adds the `%%cavil` cell magic. IPython calls this on `%load_ext cavil`."""
    from ._magic import Notebook

    shell.register_magic_function(Notebook(shell.user_ns, shell).run, "line_cell", "cavil")
