"""Relational terms as the Python that builds them."""

from collections.abc import Sequence

# A term that shares its parts may have a text that is exponentially long.
_LONGEST = 300
_INFIX = {
    **{"all": "&", "any": "|", "implies": ">>", "union": "|", "intersection": "&"},
    **{"difference": "-", "join": "@", "product": "*", "is_in": "<=", "equals": "=="},
    **{"plus": "+", "minus": "-", "times": "*", "divided_by": "//", "remainder": "%"},
    **{"less_than": "<", "at_most": "<="},
}
_BINDERS = {
    "forall": "forall",
    "exists": "exists",
    "comprehension": "comprehension",
    "sum": "sum_over",
}


def shortened(text: str) -> str:
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[: half - 2]} … {text[-half + 2 :]}"


def written(operation: str, operands: Sequence[str], numbers: Sequence[int]) -> str:
    """Each operand is fit to have a method called on it, and so is the result."""
    if operation in ("univ", "iden"):
        return operation
    if operation in _INFIX and len(operands) > 1:
        return f"({f' {_INFIX[operation]} '.join(operands)})"
    if operation in ("not", "transpose"):
        return f"(~{operands[0]})"
    arguments = [*map(bare, operands), *map(str, numbers)]
    if operation in ("all", "any"):
        return f"{operation}_of([{''.join(arguments)}])"
    if operation in _BINDERS and (operation != "sum" or len(operands) > 1):
        declared = arguments[0] if len(operands) == 2 else f"[{', '.join(arguments[:-1])}]"
        return f"{_BINDERS[operation]}({declared}, {arguments[-1]})"
    if operation in ("none", "abs", "if_else"):
        return f"{operation}({', '.join(arguments)})"
    return f"{operands[0]}.{operation}({', '.join(arguments[1:])})"


def bare(text: str) -> str:
    """The text without the brackets around all of it."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text[1:-1] if at == len(text) - 1 > 0 else text
    return text
