"""Bounded relational logic, in the style of Kodkod and Alloy.

>>> from cavil import relational
>>> universe = relational.Universe("abc")
>>> edges = universe.relation("edges", upper=relational.product(universe, universe))
>>> is_function = edges.is_function(relational.univ, relational.univ)
>>> len(list(universe.instances(is_function, up_to_isomorphism=True)))
7
"""

from ._instance import Instance
from ._terms import (
    Declaration,
    Expr,
    Formula,
    Integer,
    Variable,
    all_of,
    any_of,
    comprehension,
    exists,
    forall,
    iden,
    if_else,
    none,
    sum_over,
    univ,
)
from ._universe import Product, Relation, Universe, product

__all__ = [
    "Declaration",
    "Expr",
    "Formula",
    "Instance",
    "Integer",
    "Product",
    "Relation",
    "Universe",
    "Variable",
    "all_of",
    "any_of",
    "comprehension",
    "exists",
    "forall",
    "iden",
    "if_else",
    "none",
    "product",
    "sum_over",
    "univ",
]
