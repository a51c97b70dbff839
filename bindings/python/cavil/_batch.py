"""Many checks at once, on threads, processes or a cluster."""

import hashlib
import json
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sized
from concurrent import futures
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat
from typing import Any

from . import _native, _strategy
from ._delegation import Delegation
from ._errors import Error
from ._journal import Journal
from ._options import placed
from ._progress import Progress
from ._result import Result
from ._terms import Term
from ._theory import Conjecture, Theory, load, prelude

Problem = str | Term | Conjecture | Theory | os.PathLike[str]
Problems = Iterable[Problem] | Mapping[Any, Problem]

# How many checks wait in an executor whose size is not known.
_IN_FLIGHT = 512
_POLL_SECONDS = 0.1
_JOBS_AT_ONCE = 8
# These say how the machine is used, and not what is asked.
_INCIDENTAL = ("jobs", "memory")


class Batch(Iterator[Result]):
    """The results of `check_many`, in the order in which they arrive."""

    def __init__(self, results: Generator[tuple[int, Result], None, None]) -> None:
        """Not for users."""
        self._results = results
        self._arrived: list[tuple[int, Result]] = []
        self._is_broken = False

    def __next__(self) -> Result:
        if self._is_broken:
            raise Error("the batch was interrupted: start it again, with `output` to resume")
        try:
            self._arrived.append(next(self._results))
        except BaseException as error:
            self._is_broken = not isinstance(error, StopIteration)
            raise
        return self._arrived[-1][1]

    def results(self) -> list[Result]:
        """Waits for all the results, and gives them in the order of the problems."""
        for _ in self:
            pass
        return [result for _, result in sorted(self._arrived, key=lambda it: it[0])]

    def rows(self) -> list[dict[str, Any]]:
        """The same as flat rows, as for `pandas.DataFrame(batch.rows())`."""
        return [result.to_row() for result in self.results()]

    def close(self) -> None:
        """Gives up the problems that have no result yet."""
        self._results.close()


def check_many(
    problems: Problem | Problems,
    /,
    *,
    theory: Theory | None = None,
    executor: Any = None,
    output: str | os.PathLike[str] | None = None,
    reuse: bool = True,
    progress: bool | None = None,
    **options: Any,
) -> Batch:
    """Checks formulas about `theory`, conjectures, and all those of theories and of `Path`s.

    The keys of a mapping name the results of its values.

    `executor` is one of `concurrent.futures` or a Dask client; the default is a thread for each
    core. Results are appended to `output`, and those that it already has are not sought again.
    With `reuse`, each worker first tries the counterexamples that it found before. A problem
    that cannot be checked has the outcome `unknown`, with a reason of kind "input" or "failure".
    """
    if isinstance(problems, str | Term | Conjecture | Theory | os.PathLike):
        problems = [problems]
    if not {**(theory._options if theory else {}), **options}.get("remote"):
        options = {"jobs": 1, **options}
    # A bad option is the caller's fault, and not that of each problem.
    names, adapters = _strategy.chosen(options.get("strategy"))
    own = {it.name for it in adapters}
    built_in = names and ",".join("auto" if it in own else it for it in names.split(","))
    trial, place = placed({**options, "strategy": built_in, "input_format": "cav"})
    _native.Theory("", "conjecture p", None, [], trial)
    _native.try_place(place)
    run = _Run(theory or prelude(), options, Journal(output) if output else None)
    token = os.urandom(16).hex() if reuse else None
    return Batch(run.results(problems, executor, token, progress))


@dataclass
class _Run:
    theory: Theory
    options: dict[str, Any]
    journal: Journal | None
    # The jobs on a server: that of each conjecture not yet submitted, and the latest one.
    planned: dict[Conjecture, Delegation] = field(default_factory=dict)
    latest: tuple[Theory, Delegation] | None = None

    def results(
        self, problems: Problems, executor: Any, token: str | None, progress: bool | None
    ) -> Generator[tuple[int, Result], None, None]:
        named = problems.items() if isinstance(problems, Mapping) else zip(repeat(None), problems)
        expanded: Iterable[Conjecture | Result] = (
            it
            for key, one in named
            for it in self._plan(self._expand(one, None if key is None else str(key)))
        )
        if isinstance(problems, Sized):
            expanded = list(expanded)
        total = len(expanded) if isinstance(expanded, Sized) else None
        running: dict[futures.Future[Result], tuple[int, Conjecture]] = {}
        done = 0
        with ExitStack() as stack:
            submit, width = self._submitter(executor, token, stack)
            stack.callback(lambda: [future.cancel() for future in running])
            shown = stack.enter_context(Progress(progress))
            waiting = enumerate(expanded)
            while True:
                shown.show(f"{done}{f' of {total}' * bool(total)} checked", done, total)
                if len(running) < width and (entry := next(waiting, None)):
                    at, problem = entry
                    known = problem if isinstance(problem, Result) else self._recorded(problem)
                    if known is not None:
                        done += 1
                        yield at, known
                    elif isinstance(problem, Conjecture):
                        running[submit(problem)] = at, problem
                    continue
                if not running:
                    return
                for future in futures.wait(running, _POLL_SECONDS, futures.FIRST_COMPLETED).done:
                    at, problem = running.pop(future)
                    done += 1
                    yield at, self._collected(problem, future)

    def _expand(self, problem: Problem, name: str | None) -> Iterable[Conjecture | Result]:
        try:
            if isinstance(problem, os.PathLike):
                reading = ("timeout", "input_format", "max_input", "max_nesting", "memory")
                problem = load(problem, **{it: self.options.get(it) for it in reading})
            if isinstance(problem, Theory):
                prefix = "" if name is None else f"{name}: "
                return [replace(it, name=prefix + it.name) for it in problem.conjectures]
            one = problem if isinstance(problem, Conjecture) else self.theory.conjecture(problem)
            return [one if name is None else replace(one, name=name)]
        except (Error, TypeError) as error:
            return [Result._failed(str(problem), name or str(problem), error)]

    def _plan(self, problems: Iterable[Conjecture | Result]) -> Iterable[Conjecture | Result]:
        """Gives the stated conjectures that follow each other in one theory to one remote job."""
        for it in problems:
            if isinstance(it, Result) or not {**it.theory._options, **self.options}.get("remote"):
                continue
            if not self.latest or self.latest[0] is not it.theory or self.latest[1].is_started:
                self.latest = it.theory, Delegation(it.theory, self.options)
            if it not in self.planned and self._recorded(it) is None and self.latest[1].add(it):
                self.planned[it] = self.latest[1]
        return problems

    def _submitter(
        self, executor: Any, token: str | None, stack: ExitStack
    ) -> tuple[Callable[[Conjecture], futures.Future[Result]], int]:
        """What starts a check, and how many may be under way."""
        width, stopped = _IN_FLIGHT, None
        if executor is None:
            cores = (
                len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
            )
            width, executor = (
                4 * (cores or 1),
                stack.enter_context(futures.ThreadPoolExecutor(cores)),
            )
        elif hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        if isinstance(executor, futures.ThreadPoolExecutor):
            stopped = threading.Event()
            stack.callback(stopped.set)
        followers = stack.enter_context(futures.ThreadPoolExecutor(_JOBS_AT_ONCE))
        closed = threading.Event()
        stack.callback(closed.set)

        def submit(conjecture: Conjecture) -> futures.Future[Result]:
            if delegation := self.planned.pop(conjecture, None):
                return delegation.result(conjecture, followers, closed)
            future: futures.Future[Result]
            try:
                future = executor.submit(_check, conjecture, self.options, token, stopped)
            except futures.BrokenExecutor as error:
                future = futures.Future()
                future.set_exception(error)
            return future

        return submit, width

    def _key(self, conjecture: Conjecture) -> str:
        """The same key has the same answer."""
        options = {**conjecture.theory._options, **self.options}
        options["strategy"] = _strategy.chosen(options.get("strategy"))[0]
        asked = sorted(it for it in placed(options)[0] if it[0] not in _INCIDENTAL)
        question = [_digest(conjecture.theory), conjecture._question, asked]
        return hashlib.sha256(json.dumps(question).encode()).hexdigest()

    def _recorded(self, conjecture: Conjecture) -> Result | None:
        record = self.journal.find(self._key(conjecture)) if self.journal else None
        return Result(conjecture, record) if record else None

    def _collected(self, conjecture: Conjecture, future: futures.Future[Result]) -> Result:
        try:
            result = future.result()
        except (Exception, futures.CancelledError) as error:
            return Result._failed(conjecture.theory._name, conjecture.name, error)
        # More memory, or another state of a Python strategy, may do better with the same key.
        may_improve = _strategy.chosen(self.options.get("strategy"))[1] or (
            result.reason and result.reason.kind == "memory"
        )
        if self.journal and (result.outcome in ("counterexample", "proved") or not may_improve):
            self.journal.add(self._key(conjecture), result._record())
        return result


@lru_cache(maxsize=1)
def _digest(theory: Theory) -> str:
    imported = "".join(
        f"\0{json.dumps([path, text])}" for _, path, _, text in theory._native.imports
    )
    return hashlib.sha256(f"{theory._name}\n{theory.source}{imported}".encode()).hexdigest()


@lru_cache(maxsize=4)
def _memory(token: str) -> _native.Memory:
    """The counterexamples that this process has found for one batch."""
    return _native.Memory()


def _check(
    conjecture: Conjecture,
    options: dict[str, Any],
    token: str | None,
    stopped: threading.Event | None,
) -> Result:
    def tick(_: str) -> None:
        if stopped and stopped.is_set():
            raise futures.CancelledError

    return conjecture._check(options, _memory(token) if token else None, tick)
