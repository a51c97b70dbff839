import pickle
from pathlib import Path

import cavil
import pytest
from cavil import c

EXAMPLES = Path(__file__).parents[3] / "examples/c"


def test_a_counterexample_its_witnesses_and_its_picture():
    program = pickle.loads(pickle.dumps(c.load(EXAMPLES / "lock.c", data_model="ILP32")))
    result = pickle.loads(pickle.dumps(program.check(property=EXAMPLES / "unreach-call.prp")))
    assert result.outcome == "counterexample"
    name, value = result.inputs[2]
    assert (name, value * 3 % 2**32, result.path[-1]) == ("dial", 6887, 13)
    assert str(value) in result._repr_html_()
    for form in "json", "graphml", "yaml":
        witness = result.to_witness(form)
        assert program.validate(witness).validity == "confirmed"
        assert program.validate(witness.replace(str(value), "5")).validity != "confirmed"


def test_a_proof_has_no_violation_witness():
    result = c.load(EXAMPLES / "triangle.c").check(reach=13)
    assert (result.outcome, result.inputs, result.path) == ("proved", None, None)
    with pytest.raises(cavil.InputError, match="only as json"):
        result.to_witness("graphml")


def test_tests_are_generated_and_taken_up_again(tmp_path):
    program = c.Program(
        "int sign(double x) { return x < 0 ? -1 : x < -1 ? 5 : 1; }", function="sign"
    )
    suite = program.generate_tests()
    assert [it.text for it in suite.goals if it.status != "covered"] == ["`x < -1` is true"]
    assert sorted(x < 0 for [x] in suite.tests) == [False, True]
    (tmp_path / "old.xml").write_text(suite.files["test-2.xml"])
    assert program.generate_tests(given=[tmp_path / "old.xml"]).tests[0] == suite.tests[1]


def test_a_syntax_error_has_its_place():
    with pytest.raises(cavil.InputError) as raised:
        c.Program("#include <stdio.h>\nint main() { return 1 +; }")
    assert ":2:24" in str(raised.value)
