import pickle

import cavil
import pytest
from cavil import actors, lts


@pytest.fixture(scope="module")
def channel(root):
    return pickle.loads(pickle.dumps(lts.load(root / "examples/channel.lts")))


@pytest.mark.parametrize("rule", ["mono", "asym", "sym", "circ"])
def test_a_result_has_its_trace_or_assumptions_and_is_a_witness(channel, rule):
    safe, unsafe = (
        pickle.loads(pickle.dumps(channel.check(target, rule=rule))) for target in channel.targets
    )
    assert (safe.outcome, safe.trace) == ("proved", None)
    assert (unsafe.name, unsafe.trace) == ("UNSAFE", ["input", "send", "ack", "input"])
    assert len(safe.assumptions) == {"mono": 0, "asym": 1}.get(rule, 2)
    assert channel.validate(safe).validity == channel.validate(unsafe).validity == "confirmed"
    assert channel.validate(safe, "UNSAFE").validity == "refuted"
    assert safe._repr_html_().count("<svg") == len(safe.assumptions)


def test_automata_are_worked_out_and_read_back(channel):
    weakest = channel.assume("SAFE", component="SENDER")
    assert (weakest.states, weakest.alphabet) == (4, ["ack", "output", "send"])
    for text in weakest.to_fsp("W"), weakest.to_aut():
        assert lts.Model(text).compose().transitions == weakest.transitions
    assert (3, "input", -1) in channel.compose("UNSAFE").transitions


def test_names_stay_text_in_drawings():
    model = lts.Model('P = ("<b>a" -> ERROR).')
    for html in model.compose()._repr_html_(), model.check()._repr_html_():
        assert "&lt;b&gt;a" in html and "<b>a" not in html


def test_bad_input_raises_with_its_place(channel):
    with pytest.raises(cavil.InputError, match="`Q` is not defined") as raised:
        lts.Model("P = (a -> Q).").check()
    assert (raised.value.line, raised.value.column) == (1, 11)
    with pytest.raises(cavil.InputError, match="SAFE, UNSAFE"):
        channel.check()


def test_a_model_is_also_a_theory_and_a_program(root):
    path = root / "examples/channel.lts"
    assert cavil.load(path).check("UNSAFE").outcome == "counterexample"
    verifier = actors.create("ProgramVerifier", "cavil")
    pipeline = verifier >> actors.create("ProgramValidator", "cavil")
    assert pipeline.run(program=path).outputs["verdict"] == actors.Verdict.FALSE
