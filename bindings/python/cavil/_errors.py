"""Exceptions and warnings."""

import sys
import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of Cavil's own exceptions."""


class InputError(Error, ValueError):
    """Bad input. `file`, `line` and `column` are None if it is not in a text; they count from 1."""

    message: str
    help: str | None
    file: str | None
    line: int | None
    column: int | None

    def __init__(
        self,
        message: str,
        help: str | None = None,
        place: tuple[str, int, int] | None = None,
        rendered: str | None = None,
    ) -> None:
        """Not for users."""
        super().__init__(message, help, place, rendered)
        self.message = message
        self.help = help
        self.file, self.line, self.column = place or (None, None, None)
        self._rendered = rendered

    def __str__(self) -> str:
        return (self._rendered or self.message).removeprefix("error: ").rstrip()

    def _render_traceback_(self) -> list[str]:
        """IPython shows this instead of frames, which are about Cavil and not the input."""
        return [f"InputError: {self}"]


class UndecidedError(Error):
    """A value or a list could not be worked out. `kind` is that of a reason, such as "timeout"."""

    message: str
    kind: str

    def __init__(self, message: str, kind: str) -> None:
        """Not for users."""
        super().__init__(message, kind)
        self.message = message
        self.kind = kind

    def __str__(self) -> str:
        return self.message


class RemoteError(Error, ConnectionError):
    """The server could not be reached, refused the job, or did not finish it."""


class InternalError(Error):
    """Cavil contradicted itself, or panicked. This is a fault in Cavil."""


class CavilWarning(UserWarning):
    """Something in the input may not be as its author meant."""


def warn(texts: Iterable[str]) -> None:
    """Issues warnings, as if from the first caller outside the package."""
    for text in texts:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] == "cavil":
            level, frame = level + 1, frame.f_back
        warnings.warn(text.removeprefix("warning: ").rstrip(), CavilWarning, stacklevel=level)
