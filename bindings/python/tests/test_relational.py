import itertools
import pickle

import cavil
import pytest
from cavil import relational as rel


def graph(size):
    universe = rel.Universe(range(size))
    return universe, universe.relation("edges", upper=rel.product(universe, universe))


def test_an_instance_respects_bounds_and_evaluates_terms():
    universe = rel.Universe(["a", "b", "c", "red", "blue"])
    edges = universe.constant([("a", "b"), ("b", "c")])
    nodes, colours = universe.constant("abc"), universe.constant(["red", "blue"])
    colour = universe.relation(
        "colour", upper=rel.product("abc", ["red", "blue"]), lower=[("a", "red")]
    )
    proper = ((edges @ colour) & colour).no()
    instance = universe.solve(colour.is_function(nodes, colours), proper)
    assert instance[colour] == {("a", "red"), ("b", "blue"), ("c", "red")}
    assert instance[universe.atom("red") @ ~colour] == {("a",), ("c",)}
    assert (instance[edges.closure().count() * 2 - 1], instance[proper]) == (5, True)
    assert "('b', 'blue')" in repr(instance)
    triangle = (((edges | universe.atom("a") * universe.atom("c")) @ colour) & colour).no()
    assert universe.solve(colour.is_function(nodes, colours), triangle) is None


def test_instances_are_listed_lazily_and_up_to_isomorphism():
    universe = rel.Universe("abc")
    f = universe.relation("f", upper=rel.product(universe, universe))
    is_function = f.is_function(rel.univ, rel.univ)
    assert len({it[f] for it in universe.instances(is_function)}) == 27
    assert len(list(universe.instances(is_function, up_to_isomorphism=True))) == 7
    universe, edges = graph(12)
    assert len(list(itertools.islice(universe.instances(edges.some()), 5))) == 5


def test_quantifiers_and_integers():
    universe, edges = graph(4)
    x, y, chosen = rel.Variable("x"), rel.Variable("y"), rel.Variable("chosen")
    successor = rel.comprehension([x.one_of(rel.univ), y.one_of(rel.univ)], x.sum() + 1 == y.sum())
    instance = universe.solve(edges == successor)
    assert instance[edges] == {(0, 1), (1, 2), (2, 3)}
    assert (
        instance[rel.sum_over(x.one_of(rel.univ), rel.if_else((x @ edges).some(), x.sum(), 10))]
        == 13
    )
    assert instance[rel.forall(chosen.some_of(rel.univ), (chosen - chosen @ edges).some())]
    assert not instance[rel.exists(x.one_of(rel.univ), x <= x @ edges.closure())]
    with pytest.raises(cavil.UndecidedError):
        instance[edges.count() // 0]


def test_pitfall_29_a_core_names_the_formulas_to_blame():
    universe, edges = graph(3)
    claims = {"some": edges.some(), "acyclic": edges.is_acyclic(), "few": edges.count() < 5}
    assert universe.core(claims) is None
    assert universe.core({**claims, "symmetric": edges == ~edges}) == [
        "some",
        "acyclic",
        "symmetric",
    ]
    assert universe.core([edges.lone(), edges.no(), edges.one()]) == [1, 2]


def test_misuse_raises():
    universe, edges = graph(2)
    for misuse, words in [
        (lambda: edges | rel.univ, "arity mismatch"),
        (lambda: universe.relation("r", upper=[0], lower=[1]), "lower bound"),
        (lambda: universe.atom(7), "no atom 7"),
        (lambda: universe.solve(rel.Variable("x").some()), "not declared"),
        (lambda: universe.solve(graph(2)[1].some()), "another universe"),
        (lambda: edges @ rel.Universe("ab").atom("b"), "`constant.*` belongs to another universe"),
        (lambda: universe.core([rel.Universe("ab").atom("b").no()]), "another universe"),
        (lambda: universe.solve()[rel.Universe("ab").atom("b")], "another universe"),
        (lambda: universe.solve()["egdes"], "no relations called `egdes`"),
        (lambda: rel.Universe("ab").relation("r", upper="a", lower="b"), "`r` holds 'b',"),
        (
            lambda: rel.Universe("ab").relation(
                "r", upper=rel.product("a", "ab"), lower=[("b", "a")]
            ),
            r"holds \('b', 'a'\),",
        ),
        (lambda: rel.Universe("aa"), "must differ"),
    ]:
        with pytest.raises(cavil.InputError, match=words):
            misuse()
    for misuse in [lambda: edges & edges.some(), lambda: bool(edges.some()), lambda: edges @ "a"]:
        with pytest.raises(TypeError):
            misuse()
    with pytest.raises(cavil.UndecidedError, match="time limit"):
        universe.solve(edges.some(), timeout=1e-9)


def test_a_term_shows_as_the_python_that_builds_it():
    universe, edges = graph(2)
    names = {**vars(rel), "edges": edges, "constant": universe.constant}
    names |= {it: rel.Variable(it) for it in "xy"}
    for text in [
        "edges",
        "(edges @ edges).closure() <= (~edges)",
        "((edges.count() + 1) * abs(edges.project(0).sum())) < 3",
        "forall(x.one_of(univ), (x @ edges).one() >> (~x.no()))",
        "comprehension([x.one_of(univ), y.one_of(constant([0]))], x == y) | none(2)",
        "sum_over(x.one_of(univ), if_else(all_of([]), 1, 2))",
        "edges.is_function(univ, univ - constant([1]))",
    ]:
        assert repr(eval(text, names)) == text
    assert repr(universe) == "Universe([0, 1])"
    for _ in range(60):
        edges = edges | edges
    assert len(repr(edges)) <= 300


def test_an_instance_pickles():
    universe, edges = graph(3)
    instance = universe.solve(edges.is_function(rel.univ, rel.univ), (edges & rel.iden).no())
    copy = pickle.loads(pickle.dumps(instance))
    assert repr(copy) == repr(instance) and copy["edges"] == copy[edges] == instance[edges]
    assert copy[universe.atom(0) @ edges] == instance[universe.atom(0) @ edges]
    assert copy[graph(3)[1].count() + rel.univ.sum()] == 3 + 3
    with pytest.raises(cavil.InputError, match="another universe"):
        copy[graph(4)[1]]
