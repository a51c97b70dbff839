import json
import pickle
from html.parser import HTMLParser
from pathlib import Path

import cavil
from cavil import actors, relational

HOSTILE = "<script>&"


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_an_operation_is_a_table(magmas):
    result = magmas.check("op x y = op y x")
    op, elements = result.model["op"], result.model.domains["M"]
    cells = [str(it) for row in elements for it in (row, *(op(row, column) for column in elements))]
    assert " ".join(["M1", "M2", *cells]) in " ".join(Page(result).texts)


def test_a_relation_is_a_graph():
    page = Page(cavil.check("r (x : a) y ==> r y z ==> r x z"))
    result = cavil.check("(r : Set (Nat * Nat)) != {(1, 2), (2, 2), (2, 3)}")
    assert "svg" in page.tags
    assert [Page(result).tags.count(it) for it in ("rect", "polygon")] == [3, 3]


def test_data_is_a_tree_even_if_cyclic_or_large(trees):
    assert Page(trees.check("t != Node (Node Leaf 1 Leaf) 2 Leaf")).tags.count("rect") == 5
    assert any("up" in it for it in Page(trees.check("s != More 1 (More 2 s)")).texts)
    Leaf, Node = cavil.constructors("Leaf Node")
    tree = Leaf()
    for key in range(3000):
        tree = Node(tree, key, tree)
    assert "…" in Page(tree).texts


def test_a_stored_result_is_drawn_as_it_was(trees):
    result = trees.check("t != Node (Node Leaf 1 Leaf) 2 Leaf")
    for shown in (result, result.model, result.model["t"]):
        assert "<svg" in shown._repr_html_()
        assert pickle.loads(pickle.dumps(shown))._repr_html_() == shown._repr_html_()
    earlier = json.loads((Path(__file__).parent / "format1.jsonl").read_text())
    assert Page(cavil.Result(None, earlier)).texts[-3:] == ["n", "=", "3"]


def test_values_are_drawn_without_their_model(trees):
    assert "↑ 2 up" in Page(trees.check("s != More 1 (More 2 s)").model["s"]).texts
    function = cavil.Function([([1], 2**70), ([], frozenset([3]))], default=-1)
    assert Page(function).texts == ["[1]", "[]", "else", "↦", str(2**70), "{3}", "-1"]


def test_other_outcomes_say_what_they_mean():
    assert "not a proof" in " ".join(
        Page(cavil.check("rev (rev xs) = xs", card=2, strategy="relational")).texts
    )
    assert "Vacuous" in " ".join(Page(cavil.check("n < 0 ==> p")).texts)


def test_names_stay_text():
    name = f"«{HOSTILE}»"
    theory = cavil.Theory(f"""
        type {name}  const «op{HOSTILE}» : {name} -> {name} -> {name}
        const «related{HOSTILE}» : {name} -> {name} -> Bool
        datatype T = «C{HOSTILE}» T | E
        conjecture {name}: «op{HOSTILE}» x y = «op{HOSTILE}» y x
            \\/ «tree{HOSTILE}» = E \\/ «related{HOSTILE}» x y
    """)
    universe = relational.Universe([HOSTILE])
    universe.relation(HOSTILE, upper=[(HOSTILE, HOSTILE)], lower=[(HOSTILE, HOSTILE)])

    def failing(program: actors.Program) -> actors.Verdict:
        raise ValueError(HOSTILE)

    failing.__name__ = HOSTILE
    pipeline = actors.actor(failing) >> actors.rename(actors.Verdict, verdict=HOSTILE)
    result = theory.check()
    for shown in [result, result.model, universe.solve(), pipeline, pipeline.run(program="")]:
        page = Page(shown)
        assert "script" not in page.tags and any(HOSTILE in it for it in page.texts)
