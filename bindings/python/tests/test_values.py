import pickle
import subprocess
import sys
from fractions import Fraction

import cavil
import cloudpickle
import pytest

Leaf, Node, More, Some = cavil.constructors("Leaf Node More Some")


@pytest.mark.parametrize(
    "value",
    [
        True,
        -3,
        2**200,
        Fraction(-2, 3),
        [[1], []],
        (1, True, [2]),
        ((1, 2), 3),
        frozenset({1, 5}),
        frozenset({(1, 2), (2, 1)}),
        Some(Node(Leaf(), 4, Leaf())),
        cavil.Function([(1, 5), (2, 6)], 0),
    ],
    ids=lambda it: type(it).__name__,
)
def test_a_value_goes_in_as_a_term_and_comes_back(trees, value):
    back = trees.check("false").eval(cavil.term(value))
    assert back == value and isinstance(back, type(value))
    assert pickle.loads(pickle.dumps(back)) == value


def test_constructors_work_with_match(trees):
    def keys(tree):
        match tree:
            case Leaf():
                return []
            case Node(left, key, right):
                return [*keys(left), key, *keys(right)]

    tree = trees.check("t != Node (Node Leaf 1 Leaf) 2 Leaf").model["t"]
    assert keys(tree) == [1, 2] and len({tree, Node(*tree.fields)}) == 1
    assert repr(tree) == "Node(Node(Leaf(), 1, Leaf()), 2, Leaf())"
    match tree:
        case cavil.Data("Node", (_, key, _)):
            assert key == 2
        case _:
            pytest.fail("no match")


def test_a_record_has_attributes(trees):
    point = trees.check("p != {across := 1, up := -2}").model["p"]
    assert (point.across, point.up, repr(point)) == (1, -2, "Point(across=1, up=-2)")


def test_codata_may_contain_itself(trees):
    stream = trees.check("s != More 1 (More 2 s)").model["s"]
    assert (stream.fields[0], stream.fields[1].fields[0]) == (1, 2)
    assert stream.fields[1].fields[1] == stream == pickle.loads(pickle.dumps(stream))
    assert stream != stream.fields[1] and "..." in repr(stream)
    with pytest.raises(cavil.UndecidedError):
        trees.check("false").eval("from 0", timeout=0.3)


def test_functions_and_relations_are_callable(magmas):
    model = magmas.check("op x y = op y x").model
    op, x, y = model["op"], model["x"], model["y"]
    assert op(x, y) == op(x)(y) == model.eval("op x y") != op(y, x)
    model = cavil.check("r (x : a) y ==> r y x").model
    assert (model["r"](model["x"], model["y"]), model["r"](model["y"], model["x"])) == (True, False)
    assert cavil.check("f [1, 2] != 3").model["f"]([1, 2]) == 3


def test_a_set_is_a_frozenset_unless_it_is_infinite():
    assert cavil.check("(s : Set Bool) != univ").model["s"] == {False, True}
    most = cavil.check("false").eval("{n : Nat | n != 3}")
    assert (2 in most, 3 in most) == (True, False)


def test_a_deep_value_needs_no_recursion(trees):
    source = trees.source + "fun comb : Nat -> Tree | 0 => Leaf | Suc n => Node Leaf n (comb n)"
    result = cavil.Theory(source).check("false")
    assert result.eval("comb 5000") == result.eval("comb 5000") != result.eval("comb 4999")


def test_terms_are_built_with_operators():
    rev, length = cavil.symbols("rev length")
    xs, ys = cavil.variables("xs ys")
    m, n = cavil.variables("m n", "Int")
    assert cavil.check(rev(xs @ ys) == rev(xs) @ rev(ys)).outcome == "counterexample"
    assert cavil.check(((m + 1 == 2 * n) & (n // 2 == -3) & (n % 2 > 0)) >> False).model == {
        "m": -11,
        "n": -5,
    }
    assert cavil.check(~cavil.exists(m, cavil.forall([n], n <= m))).model is None
    assert cavil.check(cavil.function(m, cavil.if_else(m < 0, -m, m))(n) != 4).eval(n * n) == 16
    assert cavil.check(length([1, 2] @ xs).is_in({0, 1, 2}) | (xs != [7])).model == {"xs": [7]}


def test_a_term_is_no_python_bool():
    m, n = cavil.variables("m n")
    for misuse in [lambda: m < n < 3, lambda: not m, lambda: (m == n) and (n == 1)]:
        with pytest.raises(TypeError, match="Write `&`"):
            misuse()
    with pytest.raises(TypeError, match=r"cavil\.Term"):
        m + "1"


def test_an_odd_name_stays_a_name():
    [odd] = cavil.variables("if)--")
    assert cavil.check(odd != 2).model == {"if)--": 2}


def test_a_value_on_the_left_of_a_term_builds_a_term():
    [x], [n] = cavil.variables("x"), cavil.variables("n", "Int")
    assert cavil.check((Some(1) == x) >> (x == Some(2))).model == {"x": Some(1)}
    assert cavil.check((n < 0) >> (abs(n) ** 2 != 9)).model == {"n": -3}


def test_an_element_may_be_given_by_number_and_a_predicate_called():
    model = cavil.check("f x = (x : a) \\/ f (f x) != x \\/ (p x <=> p (f x))").model
    assert [model["f"](it).index for it in range(2)] == [1, 0]
    assert sorted(model["p"](it) for it in range(2)) == [False, True]


def test_the_class_of_a_constructor_pickles_as_itself():
    classes = cavil.constructors("Node <+> a.b __init__ größer%41")
    assert pickle.loads(pickle.dumps(classes)) == classes
    assert cloudpickle.loads(cloudpickle.dumps(classes)) == classes
    code = "import pickle, sys; print(*(it.name for it in pickle.load(sys.stdin.buffer)))"
    names = subprocess.check_output(
        [sys.executable, "-Xutf8", "-c", code], input=pickle.dumps(classes)
    )
    assert names.decode().split() == [it.name for it in classes]
