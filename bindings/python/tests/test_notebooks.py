"""The magic, the notebooks and interrupts, in a real Jupyter kernel."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parents[3].glob("examples/notebooks/*.ipynb"))
PATIENCE = 300


class Kernel:
    def __init__(self):
        self.manager, self.client = start_new_kernel(startup_timeout=PATIENCE)

    def messages(self, code, cell=None):
        content = {"code": code, "silent": False, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell})
        self.client.shell_channel.send(request)
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                if message["content"].get("execution_state") == "idle":
                    return
                yield message["content"]

    def run(self, code, cell=None):
        """The text of what the cell shows, and of its error."""
        shown = [
            it for it in self.messages(code, cell) if "transient" not in it or not it["transient"]
        ]
        return "\n".join(
            it.get("data", {}).get("text/plain") or it.get("evalue") or "" for it in shown
        ).strip()


@pytest.fixture(scope="module")
def running():
    kernel = Kernel()
    kernel.run("%load_ext cavil\nimport cavil")
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(running):
    running.run("%cavil reset")
    return running


def test_pitfall_28_a_redefinition_reaches_what_uses_it(kernel):
    kernel.run("%%cavil\ndef limit = 3\ndef other = 1")
    kernel.run("%%cavil\ndef small n = n < limit + other")
    assert "n = 4" in kernel.run("%%cavil\nconjecture small n")
    assert "n = 8" in kernel.run(
        "%%cavil\ndef base = 6\ndef limit = base + other\nconjecture c: small n"
    )
    assert "n = 8" in kernel.run("%cavil small n")
    assert kernel.run("cavil_theory.check('limit = 7').outcome") == "'proved'"


def test_a_cell_that_is_run_again_drops_what_it_had(kernel):
    kernel.run("%%cavil\nconst c : Nat", cell="first")
    kernel.run("%%cavil\naxiom c = 5", cell="second")
    kernel.run("%%cavil\naxiom c = 6", cell="second")
    assert "c = 6" in kernel.run("%cavil c = 0")
    kernel.run("%%cavil\naxiom fixed: c = 7", cell="second")
    kernel.run("%%cavil\naxiom fixed: c = 8", cell="third")
    assert "c = 8" in kernel.run("%cavil c = 0")


def test_datatypes_operators_and_mutual_definitions_are_replaced(kernel):
    cell = """%%cavil
/- fun not code -/
datatype T = A | B
infixl 65 <+>
def (<+>) (x : T) (y : T) = x
mutual
fun ping : Nat -> T | 0 => A | Suc n => pong n
fun pong : Nat -> T | 0 => B | Suc n => ping n
end
conjecture c: t = A \\/ t <+> A = ping 1"""
    assert kernel.run(cell) == kernel.run(cell) == "c: proved"
    assert "t = C" in kernel.run(
        "%%cavil\ndatatype T = A | B | C\nconjecture t = A \\/ t <+> A = ping 1"
    )


@pytest.mark.parametrize(
    ("cells", "formula", "answer"),
    [
        (
            ["const c : Nat", "axiom a (x : List (List Nat)): c = 0", "axiom a: c = 1"],
            "c = 5",
            "c = 1",
        ),
        (
            ["infixl 65 <+> infixl 70 <*>", "def x <+> y = x + y + 1", "def x <*> y = 0"],
            "n != 1 <+> 1",
            "n = 3",
        ),
        (["def a = 1 def b = 2 conjecture old: a = 2", "def a = 3"], "n != a + b", "n = 5"),
        (["const c d : Nat axiom c = 4", "const d : Int"], "c = 0", "c = 4"),
        (
            ["def f (g : Nat) = g + 1", "def g (n : Nat) = f n", "def f (g : Nat) = 7"],
            "m != g 0",
            "m = 7",
        ),
        (
            ["def f = 1", "def g = f + 1", "def f = 2 def h = g + 1 def last = h"],
            "n != last",
            "n = 4",
        ),
        (["def f = 1", "def g = f + 1 def h = 0", "def f = 2 def h = g + 1"], "n != h", "n = 4"),
        (["def a = 1\n    fun f : Nat -> Nat | n => n + a", "def a = 5"], "n != f 1", "n = 6"),
        (["def a = 1 fun f : Nat -> Nat | n => max n\n2", "def a = 5"], "n != f a", "n = 5"),
        (["def f =\nfun n => n + 1 def a = 2", "def a = 3"], "n != f a", "n = 4"),
        (["/- a /- b -/ def a = 0 -/ def a = 1", "def b = a"], "n != b", "n = 1"),
        (["def p = (true --> false) def a = 1", "def a = 2"], "n != a", "n = 2"),
        (["cavil 1 type T def T = 1", "cavil 1 def T = 2"], "(x : T) != x \\/ n != T", "n = 2"),
        (["const (<+>), g : Nat -> Nat -> Nat", "def g = 3"], "n != g", "n = 3"),
        (
            ["infix 20 <~> def p <~> q = (p = q)", "def b = (1 = 2 <~> 2 = 3)"],
            "p != b",
            "p = true",
        ),
    ],
)
def test_cells_replace_just_what_they_name(kernel, cells, formula, answer):
    assert [kernel.run(f"%%cavil\n{it}") for it in cells][-1] == ""
    assert answer in kernel.run(f"%cavil {formula}")


def test_a_conjecture_sees_only_the_axioms_above_it(kernel):
    assert "c = 1" in kernel.run("%%cavil\nconst c : Nat\nconjecture c = 0\naxiom c = 0")


def test_an_error_is_located_in_its_cell_and_changes_nothing(kernel):
    kernel.run("%%cavil\ndef one = 1\ndef two = one + 1")
    assert "in this cell, line 3" in kernel.run("%%cavil\ndef three = 3\ndef bad = rev one")
    assert "in an earlier cell, line 3:\n  def two" in kernel.run("%%cavil\ndef one = true")
    assert "line 3:\n  def a = 1 def b = )\n" + " " * 20 + "^" in kernel.run(
        "%%cavil\n\ndef a = 1 def b = )"
    )
    assert "line 2:\n  def a = 1 def b = c\n" + " " * 20 + "^" in kernel.run(
        "%%cavil\ndef a = 1 def b = c"
    )
    assert "proved" in kernel.run("%%cavil timeout=60\nconjecture two = 2")


def test_pitfall_27_an_interrupt_ends_a_search_that_shows_progress(kernel):
    endings = []
    for content in kernel.messages("cavil.check('rev (rev xs) = xs', timeout=3000)"):
        if "<progress" in content.get("data", {}).get("text/html", "") and not endings:
            endings.append("progress")
            kernel.manager.interrupt_kernel()
        endings += [content["ename"]] if "ename" in content else []
    assert endings == ["progress", "KeyboardInterrupt"]
    wait = """
import pathlib, time
def names(): return [it.read_text() for it in pathlib.Path("/proc/self/task").glob("*/comm")]
while any(it.startswith("cavil") for it in names()): time.sleep(0.01)
cavil.check("n != 4").model["n"]"""
    assert kernel.run(wait) == "4"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda it: it.stem)
def test_an_example_notebook_runs(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, timeout=PATIENCE, resources={"metadata": {"path": path.parent}}
    ).execute()
    outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
    assert any("counterexample" in it.get("data", {}).get("text/html", "") for it in outputs)


def test_the_three_notebooks_are_there():
    assert len(NOTEBOOKS) == 3
