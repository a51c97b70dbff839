r"""C programs: counterexamples, proofs, tests and witnesses.

>>> from cavil import c
>>> program = c.Program("unsigned half(unsigned n) { return (n + 1) / 2; }")
>>> program.check(function="half", post=r"\result >= n / 2").inputs
[('n', 4294967295)]
"""

from ._programs import Goal, Program, Suite, Verification, load

__all__ = ["Goal", "Program", "Suite", "Verification", "load"]
