"""The standard operators that are spelt as names, such as `E`, `Var` and `O`."""

from __future__ import annotations

import re
from enum import Enum

from derivations.kernel.terms import FORMULA, REAL, Symbol
from derivations.readers.math.tree import Kind, Node, arguments, core


class Operator(Enum):
    """Each with its spellings."""

    EXPECTATION = r"(bb|bf|cal)?E|Ex|Exp|Expect\w*"
    PROBABILITY = r"(bb|bf)?P|Pr|[Pp]rob"
    VARIANCE = r"[Vv]ar|VAR|bbV"
    COVARIANCE = r"[Cc]ov|COV"
    INDICATOR = r"(bb|bf)1|bbI|Ind"
    ORDER = r"O|o|calO|(var)?(Omega|Theta)"
    DIVERGENCE = r"KL|kl|TV"
    TRACE = r"[Tt]r|[Tt]race|det|logdet"

    @property
    def averages(self) -> bool:
        return self in (Operator.EXPECTATION, Operator.PROBABILITY, Operator.VARIANCE, Operator.COVARIANCE)


class Operation(Enum):
    """What is done to vectors and matrices, while their dimensions are not yet known."""

    IDENTITY = "I"
    ONES = "ones"
    PRODUCT = "times"
    TRANSPOSE = "transpose"
    INVERSE = "inverse"
    POWER = "matrix_power"
    COORDINATE = "coordinate"
    DIMENSION = "dimension"
    TRACE = "tr"
    DETERMINANT = "det"
    LARGEST_EIGENVALUE = "lambda_max"
    SMALLEST_EIGENVALUE = "lambda_min"
    INNER = "inner"
    OTHER_INNER = "inner_"
    UNNAMED_NORM = "norm"
    DUAL_NORM = "norm_star"
    TWO_NORM = "norm_2"
    P_NORM = "norm_p"
    MAX_NORM = "norm_infty"
    FROBENIUS_NORM = "norm_F"
    OPERATOR_NORM = "norm_op"
    WEIGHTED_NORM = "weighted_norm"
    OTHER_NORM = "norm_"
    LOEWNER = "loewner"
    STRICT_LOEWNER = "strict_loewner"
    ENTRIES = "entries_le"

    @property
    def symbol(self) -> Symbol:
        """With a mark that no name in a document has."""
        is_relation = self in (Operation.LOEWNER, Operation.STRICT_LOEWNER, Operation.ENTRIES)
        return Symbol(f"{self.value}°", FORMULA if is_relation else REAL, opaque=True)


OPERATIONS = {operation.symbol: operation for operation in Operation}
_SPELLINGS = re.compile("|".join(f"(?P<{operator.name}>{operator.value})" for operator in Operator))
_ALSO_NAMES = frozenset(
    ("E", "P", "O", "o", "Omega", "Theta", "varOmega", "varTheta", "calE", "calO", "bfE", "bfP", "Exp", "bf1")
)


def operator_of(name: Node) -> Operator | None:
    found = _SPELLINGS.fullmatch(stem(name)) if name.kind is Kind.NAME else None
    return Operator[found.lastgroup] if found and found.lastgroup else None


def stem(name: Node) -> str:
    return name.text.split("_")[0].rstrip("'")


def may_be_a_name(name: Node) -> bool:
    return stem(name) in _ALSO_NAMES


def is_event(node: Node) -> bool:
    """Whether it looks like one. In `P(x | y)` nothing does, and that is a density."""
    first = core((*arguments(node), node)[0])
    if first.kind is Kind.NAME:
        return stem(first).removeprefix("cal")[:1].isupper() or (first.text.isalpha() and len(first.text) > 7)
    if first.kind is Kind.ROW:
        return any(part.kind is Kind.PREFIX or is_event(part) for part in first.parts[:1])
    if first.kind is Kind.BRACKET:
        return is_event(first.parts[0])
    return first.kind in (Kind.RELATION, Kind.LOGIC, Kind.INFIX, Kind.SYMBOL)


def is_transpose(script: Node) -> bool:
    r"""For certain. A plain `T` may also be an exponent."""
    return str(script) in (r"\top", r"\dagger") or (script.is_a(Kind.NAME, "T") and script.tokens[0].text != "T")
