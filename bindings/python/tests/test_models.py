import itertools
import pickle
import random

import cavil
import pytest

ASSOCIATIVE = "forall x y z. op (op x y) z = op x (op y z)"


def count(models):
    return sum(1 for _ in models)


def test_models_are_counted_labelled_or_up_to_isomorphism(magmas):
    assert count(magmas.models(card=range(1, 3))) == 1 + 16
    assert count(magmas.models(card=2, up_to_isomorphism=True)) == 10
    assert count(magmas.models(ASSOCIATIVE, card=3)) == 113
    assert count(magmas.models(ASSOCIATIVE, card=3, up_to_isomorphism=True)) == 24
    assert count(cavil.models("f (x : a) = (x : a)", card=3)) == 3 * 9
    assert (
        count(cavil.Theory("type A const f : A -> A").models(card=4, up_to_isomorphism=True)) == 19
    )


def test_types_are_renamed_apart():
    theory = cavil.Theory("type A  type B  const f : A -> B")
    assert count(theory.models(card={"A": 3, "B": 2})) == 8
    assert (
        count(theory.models(card={"A": 3, "B": range(1, 4)}, up_to_isomorphism=True)) == 1 + 2 + 3
    )


def test_an_endless_list_is_lazy_and_smallest_first(magmas):
    sizes = [len(it.domains["M"]) for it in itertools.islice(magmas.models(), 20)]
    assert sizes == [1] + [2] * 16 + [3] * 3
    lists = [it["xs"] for it in itertools.islice(cavil.models("rev xs = (xs : List Bool)"), 9)]
    assert len(set(map(tuple, lists))) == 9 and all(it == it[::-1] for it in lists)


def test_a_finite_list_ends():
    assert sorted((it["p"], it["q"]) for it in cavil.models("p \\/ q")) == [
        (False, True),
        (True, False),
        (True, True),
    ]
    assert sorted(it["n"] for it in cavil.models("n < 3", card=5)) == [0, 1, 2]


def test_a_list_that_may_lack_models_says_so():
    with pytest.raises(cavil.UndecidedError) as caught:
        list(cavil.models("length xs < 0", timeout=0.2))
    assert caught.value.kind == "timeout"
    with pytest.raises(cavil.UndecidedError, match="may be more"):
        list(cavil.models("p /\\ (forall x y : Int. x * x + y * y >= 0)", card=2))


def random_formula(generator, depth, variables):
    def term(depth):
        return f"(op {term(depth - 1)} {term(0)})" if depth else generator.choice(variables)

    if depth == 0:
        return f"({term(generator.randint(1, 2))} = {term(generator.randint(0, 1))})"
    name = f"v{depth}"
    a, b = (random_formula(generator, depth - 1, variables) for _ in range(2))
    body = random_formula(generator, depth - 1, [*variables, name])
    connected = [f"({a} {it} {b})" for it in ["/\\", "\\/", "==>", "<=>"]]
    return generator.choice(
        [*connected, f"(not {a})", *(f"({it} {name} : M. {body})" for it in ["forall", "exists"])]
    )


def test_a_survey_agrees_with_the_evaluator(magmas):
    generator = random.Random(0)
    formulas = [random_formula(generator, at % 4, ["x", "y"]) for at in range(60)]
    formulas += ["map (op x) [y] = [y]", "card {z | op z z = z} = 2"]
    models = [*magmas.models(card=range(1, 3)), magmas.check("op x (op x y) = y", card=3).model]
    expected = [[model.eval(f"forall x y : M. {it}") for it in formulas] for model in models]
    assert magmas.survey(formulas, models) == expected
    assert 0.2 < sum(map(sum, expected)) / (len(models) * len(formulas)) < 0.8


def test_an_infinite_type_beside_the_sorts_loses_no_model():
    theory = cavil.Theory("type M  type N  const f : M -> N  const k : Nat  axiom k = 0")
    assert count(theory.models(card=range(1, 3))) == 1 + 2 + 1 + 4
    endless = itertools.islice(cavil.models("length (xs : List a) > 0"), 30)
    shapes = {(len(it.domains["a"]), len(it["xs"])) for it in endless}
    assert {(1, 1), (1, 2), (2, 1), (2, 2)} <= shapes


def test_a_survey_knows_stated_names_and_invents_nothing():
    theory = cavil.Theory("type M const op : M -> M -> M conjecture commutes: op x y = op y x")
    rows = theory.survey(["commutes", "x = y"], theory.models(card=2))
    assert [sum(it[0] for it in rows), {it[1] for it in rows}] == [8, {None}]
    assert theory.survey(["commutes"], [cavil.check("n = 1").model]) == [[None]]


def test_each_class_of_a_quotient_comes_once():
    parity = cavil.Theory("quotient P = Nat / fun m n => m mod 2 = n mod 2  const d : P")
    assert sorted(it.eval("d = P 0") for it in parity.models(card=4)) == [False, True]
    assert count(parity.models("x != d", card=4)) == 2
    pairs = cavil.Theory("""
        type A
        quotient Two = A * A / fun p q => p = q \\/ p = (snd q, fst q)
        const edge : Two
    """)
    sizes = {"A": 3, "A * A": 9, "Two": 9}
    assert count(pairs.models(card=sizes)) == 6
    assert count(pairs.models(card=sizes, up_to_isomorphism=True)) == 2


def test_a_size_for_a_type_that_is_not_in_use_is_warned_of(magmas, trees):
    with pytest.warns(cavil.CavilWarning, match="no type `N`"):
        magmas.models(card={"N": 2})
    with pytest.warns(cavil.CavilWarning, match="one typo away from `length`"):
        magmas.models("lenght (xs : List Bool) = 1")
    with pytest.warns(cavil.CavilWarning, match="no type `Tre`"):
        trees.check("symmetric", card={"Tre": 2})
    assert count(magmas.models(card={"M": 2})) == 16


def test_a_model_that_is_pickled_alone_evaluates_and_is_surveyed(magmas):
    models = [
        *magmas.models(ASSOCIATIVE, card=2),
        *magmas.check("op x y = op y x", counterexamples=2).models,
        magmas.check(ASSOCIATIVE, satisfy=True).model,
        magmas.check("op x x = x \\/ not (forall m n : Int. m * m + n * n >= 0)", card=2).model,
    ]
    copies = [pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(it)))) for it in models]
    laws = [ASSOCIATIVE, "forall x y. op x y = op y x", "forall x. op x x = x"]
    expected = [[model.eval(it) for it in laws] for model in models]
    assert copies == models and [it[0] for it in expected[:8]] == [True] * 8
    assert [[model.eval(it) for it in laws] for model in copies] == expected
    assert magmas.survey(laws, copies) == expected


def test_every_model_of_a_pickled_result_evaluates():
    result = pickle.loads(pickle.dumps(cavil.check("n > 2", counterexamples=3)))
    assert sorted(it.eval("n + 1") for it in result.models) == [1, 2, 3]


@pytest.mark.parametrize("options", [{"timeout": -1}, {"strategy": "random"}])
def test_an_option_that_a_list_cannot_follow_is_refused(options):
    with pytest.raises(cavil.InputError, match=next(iter(options))):
        cavil.models("p", **options)
