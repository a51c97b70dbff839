"""Labelled transition systems, in FSP or Aldebaran's notation.

>>> from cavil import lts
>>> room = lts.Model("LAMP = (on -> off -> LAMP). property DARK = (off -> DARK) + {on}.")
>>> room.check("LAMP || DARK").trace
['on']
"""

from ._systems import Automaton, Model, Validation, Verification, load

__all__ = ["Automaton", "Model", "Validation", "Verification", "load"]
