"""Checks SV-COMP tasks for ILP32, and has gcc run each counterexample to `reach_error`."""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

REACHED = 107
GCC = ["cc", "-w", "-m32", "-msse2", "-mfpmath=sse", "-finstrument-functions"]
INTEGERS = {
    **{"bool": "_Bool", "char": "char", "short": "short", "int": "int", "long": "long"},
    **{f"u{it}": f"unsigned {it}" for it in ("char", "short", "int", "long")},
    **{"longlong": "long long", "ulonglong": "unsigned long long"},
}
#: The call of `reach_error` is seen as it is entered, whatever its body.
WATCH = f"""#include <stdlib.h>
void reach_error(void);
#define HOOK __attribute__((no_instrument_function)) void
HOOK __cyg_profile_func_enter(void *to, void *from) {{ if (to == reach_error) _Exit({REACHED}); }}
HOOK __cyg_profile_func_exit(void *to, void *from) {{}}
"""


def check(cavil: str, task: Path, seconds: float) -> tuple[dict[str, Any], int]:
    """The answer, and the peak memory in MB."""
    flags = [
        "--data-model=ILP32",
        "--property=unreach-call",
        f"--timeout={seconds}",
        "--output=json",
    ]
    with subprocess.Popen([cavil, "check", task, *flags], stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.load(process.stdout)
        return answer, os.wait4(process.pid, 0)[2].ru_maxrss // 1000


def reaches_the_error(task: Path, inputs: list[str]) -> bool:
    readers = {kind: (ty, "strtoull(*next++, 0, 0)") for kind, ty in INTEGERS.items()}
    readers |= {
        "float": ("float", "strtof(*next++, 0)"),
        "double": ("double", "strtod(*next++, 0)"),
    }
    text = f"{WATCH}const char *all[] = {{{', '.join(map(json.dumps, inputs))}}}, **next = all;\n"
    for kind, (ty, value) in readers.items():
        text += f"{ty} __VERIFIER_nondet_{kind}(void) {{ return {value}; }}\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "inputs.c").write_text(text)
        subprocess.run([*GCC, task.absolute(), "inputs.c", "-lm"], cwd=folder, check=True)
        return (
            subprocess.run(["./a.out"], cwd=folder, check=False, timeout=60).returncode == REACHED
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="its expected.tsv has `file` and `verdict`")
    parser.add_argument("--cavil", default="target/release/cavil")
    parser.add_argument("--timeout", type=float, default=10)
    options = parser.parse_args()
    with (options.folder / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    print("| tasks | number | solved | within 1 s | median ms | peak MB | not solved |")
    print("|-|-:|-:|-:|-:|-:|-|")
    faults = []
    for verdict, right, wrong in (
        ("false", "counterexample", "proved"),
        ("true", "proved", "counterexample"),
    ):
        times, missed, peak = [], [], 0
        for task in (options.folder / it["file"] for it in rows if it["verdict"] == verdict):
            answer, megabytes = check(options.cavil, task, options.timeout)
            outcome, peak = answer["outcome"], max(peak, megabytes)
            inputs = [it["value"] for it in answer.get("inputs") or []]
            if outcome == wrong or (
                outcome == "counterexample" and not reaches_the_error(task, inputs)
            ):
                faults.append(task)
            if outcome == right:
                times.append(answer["seconds"])
            else:
                missed.append(task.stem)
        quick, median = sum(it <= 1 for it in times), 1000 * statistics.median(times or [0])
        cells = [verdict, len(times) + len(missed), len(times), quick, f"{median:.0f}", peak]
        print("|", *(f"{it} |" for it in [*cells, ", ".join(missed)]))
    for task in faults:
        print(f"the answer for {task} is wrong", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
