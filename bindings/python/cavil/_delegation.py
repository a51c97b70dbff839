"""Conjectures of one theory that a server checks in one job, so that it is sent only once."""

import threading
from concurrent.futures import CancelledError, Executor, Future
from typing import Any

from . import _native, _strategy
from ._errors import warn
from ._options import placed
from ._result import Result
from ._theory import Conjecture, Theory


class Delegation:
    def __init__(self, theory: Theory, options: dict[str, Any]) -> None:
        self._theory = theory
        self._options = {**theory._options, **options}
        self._options["strategy"], adapters = _strategy.chosen(self._options.get("strategy"))
        self._is_remote = bool(self._options.get("remote")) and not adapters
        self._futures: dict[Conjecture, Future[Result]] = {}
        self.is_started = False

    def add(self, conjecture: Conjecture) -> bool:
        """Whether it is one for this job."""
        if is_taken := self._is_remote and isinstance(conjecture._question, int):
            self._futures.setdefault(conjecture, Future())
        return is_taken

    def result(
        self, conjecture: Conjecture, executor: Executor, stopped: threading.Event
    ) -> Future[Result]:
        """The first call starts the job."""
        if not self.is_started:
            self.is_started = True
            executor.submit(self._run, stopped)
        return self._futures[conjecture]

    def _run(self, stopped: threading.Event) -> None:
        waiting = iter(self._futures.items())

        def tick() -> None:
            if stopped.is_set():
                raise CancelledError

        def deliver(report: _native.Report | Exception) -> None:
            conjecture, future = next(waiting)
            if not future.set_running_or_notify_cancel():
                raise CancelledError
            try:
                if isinstance(report, Exception):
                    raise report
                warn(report.warnings)
                future.set_result(Result(conjecture, report))
            except Exception as error:
                future.set_exception(error)

        try:
            positions = [int(it._question) for it in self._futures]
            self._theory._native.check_all(positions, placed(self._options), tick, deliver)
        except Exception as error:
            for _, future in waiting:
                if future.set_running_or_notify_cancel():
                    future.set_exception(error)
