"""The table of operators: all that is known of each function of real numbers, in one row. `rows.py` has the columns."""

from types import MappingProxyType

from derivations.kernel.intervals import EVERYTHING
from derivations.kernel.operators import arithmetic, elementary, special
from derivations.kernel.operators.rows import Operator
from derivations.kernel.terms import SIGNATURES, Signature

OPERATORS = MappingProxyType({row.name: row for row in (*arithmetic.ROWS, *elementary.ROWS, *special.ROWS)})
SIGNATURES.update({name: Signature(row.takes, row.gives) for name, row in OPERATORS.items()})

# Those with one bound for all arguments. Outside its domain, each is a constant.
BOUNDED = tuple(
    op for op, row in OPERATORS.items() if row.takes and row.range(*[EVERYTHING] * len(row.takes)).is_bounded
)

__all__ = ["BOUNDED", "OPERATORS", "Operator"]
