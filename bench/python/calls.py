"""The cost of one small check from Python beside z3's API, memory over many, and Ctrl-C."""

import argparse
import os
import signal
import statistics
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cavil
import z3

MOST_SECONDS = 0.001
MOST_GROWTH = 5_000_000
LONGEST_INTERRUPT = 0.2


def z3_conjectures() -> dict[str, Callable[[], Any]]:
    """Each conjecture as Cavil's text, and as a function that builds it for z3."""
    element = z3.DeclareSort("a")
    declaration = z3.Datatype("Items")
    declaration.declare("nil")
    declaration.declare("cons", ("head", element), ("tail", declaration))
    items = declaration.create()
    append, rev = z3.RecFunction("append", items, items, items), z3.RecFunction("rev", items, items)
    xs, ys = z3.Consts("xs ys", items)
    head, tail, is_empty = items.head(xs), items.tail(xs), items.is_nil(xs)
    z3.RecAddDefinition(append, [xs, ys], z3.If(is_empty, ys, items.cons(head, append(tail, ys))))
    z3.RecAddDefinition(
        rev, [xs], z3.If(is_empty, xs, append(rev(tail), items.cons(head, items.nil)))
    )
    (p, q), (m, n), (x, y) = z3.Bools("p q"), z3.Ints("m n"), z3.Consts("x y", element)
    f = z3.Function("f", element, element)
    return {
        "(p ==> q) ==> (q ==> p)": lambda: z3.Implies(z3.Implies(p, q), z3.Implies(q, p)),
        "(m : Int) - n = n - m": lambda: m - n == n - m,
        "f x = f (y : a) ==> f x = x": lambda: z3.Implies(f(x) == f(y), f(x) == x),
        "rev (xs ++ ys) = rev xs ++ rev ys": lambda: (
            rev(append(xs, ys)) == append(rev(xs), rev(ys))
        ),
    }


def refute(formula: str) -> None:
    result = cavil.check(formula)
    if not result.model or not list(result.model.values()):
        sys.exit(f"{formula} was not refuted")


def refute_with_z3(build: Callable[[], Any]) -> None:
    solver = z3.Solver()
    solver.add(z3.Not(build()))
    if solver.check() != z3.sat or not [solver.model()[it] for it in solver.model()]:
        sys.exit(f"z3 did not refute {build()}")


def median_seconds(call: Callable[[Any], None], argument: Any, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def interrupt_seconds() -> float:
    """From the signal to the exception, in a search that has run for a second."""
    sent: list[float] = []

    def send() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, send).start()
    try:
        cavil.check("rev (rev xs) = xs", timeout=60, progress=False)
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    sys.exit("the search ended by itself")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=501, help="calls for each median")
    parser.add_argument("--calls", type=int, default=100_000, help="calls while memory is watched")
    arguments = parser.parse_args()
    conjectures, slowest = z3_conjectures(), 0.0
    print(f"| conjecture | Cavil, ms | z3 {z3.get_version_string()}, ms | ratio |\n|-|-:|-:|-:|")
    for text, build in conjectures.items():
        own = median_seconds(refute, text, arguments.runs)
        peer = median_seconds(refute_with_z3, build, arguments.runs)
        print(f"| `{text}` | {own * 1000:.2f} | {peer * 1000:.2f} | {peer / own:.1f} |")
        slowest = max(slowest, own)
    texts, sizes = list(conjectures), []
    for at in range(arguments.calls):
        refute(texts[at % len(texts)])
        if (at + 1) % max(arguments.calls // 10, 1) == 0:
            sizes.append(resident_bytes())
    print("\nResident MB after each tenth of the calls:", *(f"{it / 1e6:.1f}" for it in sizes))
    delay = max(interrupt_seconds() for _ in range(5))
    print(f"The slowest of five interrupts took {delay * 1000:.0f} ms.")
    if slowest > MOST_SECONDS or sizes[-1] - sizes[0] > MOST_GROWTH or delay > LONGEST_INTERRUPT:
        sys.exit("a target is missed: 1 ms a call, 5 MB of growth, or 0.2 s for an interrupt")


if __name__ == "__main__":
    main()
