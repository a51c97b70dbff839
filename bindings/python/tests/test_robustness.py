"""Interrupts, limits and the command. What could end the interpreter runs in one of its own."""

import json
import os
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import cavil
import pytest


def python(code, folder, **environment):
    command = [sys.executable, "-c", "import cavil\n" + textwrap.dedent(code)]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=300, env=environment or None
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_other_threads_run_during_a_check():
    started, answered = threading.Event(), threading.Event()

    class Waiting(cavil.Strategy):
        def search(self, problem):
            started.set()
            if answered.wait(200):
                yield {"n": 1}

    threading.Thread(target=lambda: started.wait() and answered.set()).start()
    assert cavil.check("n != 1", strategy=Waiting, timeout=300).model == {"n": 1}


@pytest.mark.parametrize(
    "call",
    [
        "cavil.check(ENDLESS, timeout=3000)",
        "cavil.check_many([ENDLESS] * 9, timeout=3000).results()",
        "list(cavil.models('length xs < 0'))",
        "sum(1 for _ in universe.instances(edges.some()))",
        "verifier.run(program='lemma ' + ENDLESS)",
    ],
)
def test_ctrl_c_raises_and_leaves_no_worker(call, tmp_path):
    code = f"""
        import os, signal, threading, time
        import cavil.actors, cavil.relational as rel
        ENDLESS = "rev (rev xs) = xs"
        verifier = cavil.actors.create('ProgramVerifier', 'cavil', timeout=3000)
        universe = rel.Universe(range(9))
        edges = universe.relation("edges", upper=rel.product(universe, universe))
        timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
        timer.start()
        try:
            {call}
        except KeyboardInterrupt:
            print("interrupted")
        timer.join()
        while len(os.listdir("/proc/self/task")) > 1:
            time.sleep(0.01)
        print(cavil.check("n != 4").model["n"])
    """
    assert python(code, tmp_path) == ["interrupted", "4"]


def test_a_forked_child_waits_for_none_of_the_threads_that_it_lost(tmp_path):
    code = """
        import os
        for _ in range(20):
            cavil.check("n != 1")
            if (child := os.fork()) == 0:
                os._exit(cavil.check("n != 7", timeout=200).model["n"])
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    assert python(code, tmp_path) == ["7"] * 20


def test_nothing_aborts_the_interpreter(tmp_path):
    code = """
        print(cavil.check("(" * 50_000 + "p" + ")" * 50_000, timeout=200).outcome)
        try:
            cavil.check("(" * 200_000 + "p" + ")" * 200_000)
        except cavil.InputError as error:
            print("nesting" in str(error))
        hungry = cavil.check("rev (rev xs) = xs", memory="1M", timeout=200)
        print(hungry.reason.kind)
        from cavil import relational as rel
        formula = rel.univ.some()
        for _ in range(100_000):
            formula = ~(formula & rel.iden.some())
        print(rel.Universe("ab").solve(formula) is not None)
        del formula
    """
    assert python(code, tmp_path) == ["counterexample", "True", "memory", "True"]


def test_pitfall_29_the_package_needs_no_other_program(tmp_path):
    code = """
        from cavil import relational as rel
        print(cavil.check("p <=> q").outcome)
        print(rel.Universe("a").core([rel.univ.some(), rel.univ.no()]))
    """
    assert python(code, tmp_path, PATH="", PYTHONPATH=os.environ.get("PYTHONPATH", "")) == [
        "counterexample",
        "[1]",
    ]


@pytest.mark.parametrize(
    "command", [[Path(sys.executable).with_name("cavil")], [sys.executable, "-m", "cavil"]]
)
def test_the_command_is_installed(command, tmp_path):
    def run(*words):
        return subprocess.run([*command, *words], cwd=tmp_path, capture_output=True, text=True)

    done = run("check", "-e", "n != 2", "--output", "json")
    assert (done.returncode, json.loads(done.stdout)["model"]) == (1, {"n": "2"})
    assert run("--version").stdout == f"cavil {cavil.__version__}\n"
    assert run("check", "--nonsense").returncode == 2
