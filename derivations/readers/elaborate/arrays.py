"""Products, powers and norms of what may not commute. They have no theory here, so each is an unknown function."""

from __future__ import annotations

from derivations.kernel import terms
from derivations.kernel.terms import Term
from derivations.readers.elaborate.context import Context, Value
from derivations.readers.elaborate.marks import meaning
from derivations.readers.elaborate.sorts import Shape
from derivations.readers.math.names import label
from derivations.readers.math.tree import BLANK, Kind, Node, arguments
from derivations.theory.readings import Meaning

_TRANSPOSED = {Shape.COLUMN: Shape.ROW, Shape.ROW: Shape.COLUMN}


def product(at: Context, factors: list[Value]) -> Value:
    """The numbers, in their order, times the word of the rest. A row times a column is a number again."""
    numbers, word = list[Term](), list[Value]()
    for factor in factors:
        (numbers.append(factor.term) if factor.shape is Shape.NUMBER else word.append(factor))
        if word[1:] and word[0].shape is Shape.ROW and factor.shape is Shape.COLUMN:
            numbers.append(_word(at, word))
            word = []
    if not word:
        return Value(terms.mul(numbers))
    if [factor.shape for factor in word] == [Shape.COLUMN] * 2:
        return Value(terms.mul([*numbers, _word(at, word)]))
    first, last = word[0].shape, word[-1].shape
    shape = Shape.ROW if first is Shape.ROW else Shape.COLUMN if last is Shape.COLUMN else Shape.MATRIX
    return Value(terms.mul([*numbers, _word(at, word)]), shape)


def _word(at: Context, word: list[Value]) -> Term:
    return at.operation("times", *(factor.term for factor in word), means=Meaning.PRODUCT) if word[1:] else word[0].term


def transposed(at: Context, value: Value) -> Value:
    shape = _TRANSPOSED.get(value.shape, Shape.ROW if value.shape is Shape.NUMBER else value.shape)
    return Value(at.operation("transpose", value.term, means=Meaning.ITSELF), shape)


def power(at: Context, base: Value, exponent: Term) -> Value:
    if meaning(exponent) is terms.num(-1):
        return Value(at.operation("inverse", base.term, means=Meaning.RECIPROCAL), base.shape)
    is_power = base.shape is Shape.MATRIX and meaning(exponent).op == "num"
    return Value(
        at.operation("power", base.term, exponent, means=Meaning.POWER if is_power else Meaning.UNKNOWN), base.shape
    )


def measured(at: Context, bracket: Node, script: Node = BLANK) -> Value:
    """A norm or an inner product. A subscript names it, and one that is more than a label is an argument."""
    is_label = not script or script.kind in (Kind.NUMBER, Kind.SYMBOL) or script.is_a(Kind.NAME, "F", "op", "TV")
    suffix, extra = (f"_{label(script.tokens)}" if script else "", []) if is_label else ("_", [at.term(script)])
    operands = [*map(at.term, arguments(bracket.parts[0])), *extra]
    if bracket.text == r"\langle \rangle":
        means = Meaning.PRODUCT if len(operands) == 2 and is_label else Meaning.UNKNOWN
        return Value(at.operation("inner" + suffix, *operands, means=means))
    is_length = len(operands) == 1 and suffix not in ("_0", "_TV")
    name = "length" if bracket.text == r"\lvert \rvert" else "norm"
    return Value(at.size(name + suffix, *operands, means=Meaning.ITSELF if is_length else Meaning.UNKNOWN))
