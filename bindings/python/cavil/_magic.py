"""The `%%cavil` cell magic."""

import re
import shlex
from typing import Any

from . import _cells
from ._cells import Cell, Declaration
from ._errors import InputError
from ._theory import Theory

_VARIABLE = "cavil_theory"


class Notebook:
    """The theory that the cells so far make up."""

    def __init__(self, namespace: dict[str, Any], shell: Any) -> None:
        self._namespace = namespace
        self._shell = shell
        self._declarations: list[Declaration] = []
        namespace[_VARIABLE] = Theory()

    def run(self, line: str, cell: str | None = None) -> Any:
        """`%%cavil [OPTION=VALUE]...` adds the cell's definitions to the notebook's theory, in
        place of earlier ones of the same name, and checks its conjectures.

        `%cavil FORMULA` checks a formula, and `%cavil reset` forgets the theory. The variable
        `cavil_theory` holds it.
        """
        if cell is None and line.strip() != "reset":
            return self._namespace[_VARIABLE].check(line)
        if cell is None:
            self._declarations, self._namespace[_VARIABLE] = [], Theory()
            return None
        words = (word.removeprefix("--").partition("=") for word in shlex.split(line))
        options: dict[str, Any] = {name: value or True for name, _, value in words}
        own = Cell(self._cell_id() or object(), cell)
        try:
            declared = _cells.split(own, self._declarations)
        except InputError as error:
            if error.line is None or error.column is None:
                raise
            raise _located(error, "this cell", own, error.line, error.column) from None
        usual, in_place = _cells.orders(self._declarations, declared, own)
        try:
            order, theory = usual, _read(usual, own)
        except InputError as error:
            try:
                order, theory = in_place, _read(in_place, own)
            except InputError:
                raise error from None
        self._declarations = [it for it in order if not it.is_statement]
        self._namespace[_VARIABLE] = theory
        from IPython.display import display

        for conjecture in theory.conjectures:
            display(conjecture.check(**options))
        return None

    def _cell_id(self) -> str | None:
        """JupyterLab and VS Code name the cell, so one that is run again drops all that it had."""
        request = getattr(self._shell, "parent_header", None) or {}
        identity: str | None = request.get("metadata", {}).get("cellId")
        return identity


def _read(declarations: list[Declaration], cell: Cell) -> Theory:
    """The theory, or an error that is located in a cell."""
    try:
        return Theory(_cells.source(declarations))
    except InputError as error:
        if error.file != "<theory>" or error.line is None or error.column is None:
            raise
        offset = error.line - 1
        for declaration in declarations:
            if offset < len(declaration.lines):
                break
            offset -= len(declaration.lines)
        where = "this cell" if declaration.cell is cell else "an earlier cell"
        place = declaration.place(offset, error.column)
        raise _located(error, where, declaration.cell, *place) from None


def _located(error: InputError, where: str, cell: Cell, line: int, column: int) -> InputError:
    # The line with `%%cavil` is the cell's first.
    shown = [
        error.message,
        f"  in {where}, line {line + 1}:",
        *(f"  {it}" for it in re.split(r"\r\n?|\n", cell.source)[line - 1 : line]),
        f"  {' ' * (column - 1)}^",
        *([f"  help: {error.help}"] if error.help else []),
    ]
    return InputError(error.message, error.help, (f"<{where}>", line + 1, column), "\n".join(shown))
