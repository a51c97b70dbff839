import json
import pickle

import cavil
import pytest
from cavil import actors

TEXT = """
    const p : Bool  const q : Bool  const r : Bool
    axiom «<i>p»: p  axiom both: p /\\ q  axiom idle: r \\/ p
    conjecture c: p  conjecture wrong: r
"""


@pytest.mark.parametrize("prover", ["cavil", "z3"])
def test_coverage_has_the_sets_and_survives_pickling(prover, tmp_path):
    table = tmp_path / "table.json"
    found = cavil.coverage(cavil.Theory(TEXT), prover=prover, call_timeout=20, guidance=table)
    found = pickle.loads(pickle.dumps(found))
    assert sorted(found.minimal_sets["c"]) == [["<i>p"], ["both"]]
    assert found.outcomes == {"c": "proved", "wrong": "counterexample"}
    assert (found.uncovered, found.inconsistent, list(found.tests)) == (["idle"], None, ["c-2.cav"])
    assert found.prover_calls == json.loads(found.to_json())["prover_calls"] > 0
    assert "&lt;i&gt;p" in found._repr_html_() and "<i>" not in found._repr_html_()
    assert json.loads(table.read_text())["axioms"]


def test_a_path_is_loaded_and_a_bad_option_is_named(root):
    path = root / "examples/orders.cav"
    assert cavil.coverage(path, call_timeout=20).redundant["reflexive"] == ["total"]
    with pytest.raises(cavil.InputError, match="search"):
        cavil.coverage(path, search="sideways")


def test_the_actor_is_ready():
    trace = actors.create("CoverageAnalyzer", "cavil").run(program=TEXT)
    assert trace.outputs["verdict"] == actors.Verdict.FALSE
