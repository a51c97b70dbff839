import json
import pickle

import cavil
import pytest

REV_APPEND = "rev (xs ++ ys) = rev xs ++ rev ys"


def test_a_counterexample_has_values_and_evaluates_terms():
    result = cavil.check(REV_APPEND, timeout=60)
    first, second = result.model.domains["a"]
    assert result.outcome == "counterexample" and str(result.outcome) == "counterexample"
    assert sorted(result.model.values()) == [[first], [second]]
    assert result.eval("rev (xs ++ ys)") == result.model["ys"] + result.model["xs"]
    assert result.eval("a2") == second
    assert (result.assumes, result.reason) == ((), None)
    assert json.loads(result.to_json())["model"]["xs"] == result.model.text("xs")
    assert "counterexample (a has 2 elements)" in str(result)


def test_the_other_outcomes():
    none = cavil.check("rev (rev xs) = xs", card=range(1, 4), strategy="relational")
    assert (none.outcome, none.model, none.scopes[-1]) == ("none", None, {"a": 3, "List a": 3})
    assert cavil.check("n < 3 ==> n > 5 ==> n = 42").vacuity.kind == "premises"
    late = cavil.check(REV_APPEND, timeout=1e-6)
    assert (late.outcome, late.reason.kind) == ("unknown", "timeout")
    with pytest.raises(cavil.UndecidedError, match="no model"):
        none.eval("xs")
    with pytest.raises(TypeError, match="no truth value"):
        bool(none)


def test_what_is_taken_on_trust_is_listed_and_warned_of():
    with pytest.warns(cavil.CavilWarning, match="terminate") as heard:
        theory = cavil.Theory("fun g (n : Nat) : Nat = if n = 0 then 1 else g n + 1")
    assert heard[0].filename == __file__
    assert [it.kind for it in theory.check("g 0 = 0").assumes] == ["termination"]


def test_a_theory_checks_stated_conjectures_and_further_ones(trees):
    assert [it.check().outcome for it in trees.conjectures] == ["counterexample", "proved"]
    assert trees.check("symmetric").name == "symmetric"
    assert trees.check("mirror Leaf = Leaf").outcome == "proved"
    with pytest.raises(cavil.InputError, match="symmetric, decided"):
        trees.check()


def test_options_take_python_values():
    result = cavil.check("(x : a) = y", card={"a": 3}, counterexamples=2, eval=["x = y"])
    assert [len(it.domains["a"]) for it in result.models] == [3, 3]
    assert json.loads(result.to_json())["eval"] == {"x = y": "false"}
    assert cavil.check("n * n = 49", satisfy=True).model == {"n": 7}
    assert cavil.check("hd (rev xs) = last xs", suggest=True).suggestion == "xs != []"


@pytest.mark.parametrize(
    "options", [{"timeuot": 1}, {"timeout": -1}, {"card": [1]}, {"solver": "x"}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(cavil.InputError, match=next(iter(options)).replace("solver", "SAT solver")):
        cavil.check("p", **options)


def test_bad_input_raises_with_its_place(tmp_path):
    with pytest.raises(cavil.InputError) as caught:
        cavil.Theory("def one = 1\ndef bad = rev one")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("<theory>", 2, 15)
    assert "def bad = rev one" in str(error) and isinstance(error, ValueError)
    with pytest.raises(cavil.InputError, match=r"absent\.cav"):
        cavil.load(tmp_path / "absent.cav")
    with pytest.raises(TypeError, match="already evaluated"):
        cavil.check(1 == 2)


def test_files_of_each_format_load_and_pickle(tmp_path):
    (tmp_path / "base.cav").write_text("def limit = 5")
    (tmp_path / "a.cav").write_text('import "base.cav"\nconjecture n != limit')
    (tmp_path / "b.smt2").write_text("(declare-const n Int) (assert (= (* 2 n) 10)) (check-sat)")
    (tmp_path / "c.p").write_text("tff(n, type, n: $int). tff(c, conjecture, n != 5).")
    for name in ["a.cav", "b.smt2", "c.p"]:
        theory = pickle.loads(pickle.dumps(cavil.load(tmp_path / name)))
        result = pickle.loads(pickle.dumps(theory.check()))
        assert result.model == {"n": 5}


def test_a_pickled_result_still_evaluates(trees):
    original = trees.check("mirror t = t")
    result = pickle.loads(pickle.dumps(original))
    assert (str(result), result.to_json()) == (str(original), original.to_json())
    assert result.eval("mirror (mirror t)") == original.model["t"]
    assert pickle.loads(pickle.dumps(result.model)).eval("t") == original.model["t"]


def test_pitfall_28_the_answer_follows_a_new_definition():
    outcomes = [cavil.Theory(f"def small n = n < {it}").check("small 4").outcome for it in (3, 9)]
    assert outcomes == ["counterexample", "proved"]


class Taxicab(cavil.Strategy):
    def search(self, problem):
        assert problem.unknowns == {"n": "Nat"} and "1729" in problem.formula
        yield from ({"n": n**3 + 1} for n in range(20))


def test_a_class_is_a_strategy_whose_proposals_are_judged():
    result = cavil.check("n != 1729", strategy=Taxicab)
    assert (result.model, result.strategy) == ({"n": 1729}, "Taxicab")
    assert cavil.check("n != 17290", strategy=Taxicab()).outcome == "unknown"
    assert cavil.check("n != 17290", strategy=[Taxicab(), "symbolic"]).model == {"n": 17290}
    assert cavil.check("n != 17290", strategy=[Taxicab, "auto"]).model == {"n": 17290}


class Given(cavil.Strategy):
    def __init__(self, values):
        self.values = values

    def search(self, problem):
        yield self.values


def test_a_strategy_may_propose_any_value_that_a_model_has(trees):
    formula = """(t, xs, s, f 1, (q : Rat), (x : a))
        != (Node Leaf 3 Leaf, [(1, 2, true)], {2}, 7, 1 / 2, x)"""
    found = trees.check(formula).model
    assert trees.check(formula, strategy=Given(found), shrink=False).model == found


def test_a_faulty_strategy_raises_in_the_caller():
    with pytest.raises(AssertionError):
        cavil.check("m != 1", strategy=Taxicab)
    with pytest.raises(cavil.InputError, match="'one' for a value of Nat"):
        cavil.check("n != 1", strategy=Given({"n": "one"}))


def test_a_pickled_model_of_a_formula_still_evaluates():
    assert pickle.loads(pickle.dumps(cavil.check("n = 4", satisfy=True))).eval("n + 1") == 5


def test_a_pickled_theory_brings_what_it_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "main.cav").write_text('import "lib/outer.cav" conjecture n != k')
    (tmp_path / "lib/outer.cav").write_text('import "inner.cav"')
    (tmp_path / "lib/inner.cav").write_text("def k = 1")
    pickled = pickle.dumps(cavil.load("./main.cav"))
    (tmp_path / "lib/inner.cav").write_text("def k = 2")
    (tmp_path / "lib/outer.cav").unlink()
    assert pickle.loads(pickled).check().model == {"n": 1}
