"""A formula with its hypotheses, as something to compute."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from flint import fmpz

from derivations.errors import InputError
from derivations.kernel.terms import Term, make, mentions
from derivations.numeric.evaluation import broken, enclose, to_mpf
from derivations.numeric.formulas import listed, read_extremum, read_formula, read_target
from derivations.numeric.inputs import Inputs, Point

DIGITS = 50


class Bound:
    """A formula, and the hypotheses under which it is meant; each is text or a SymPy expression.

    Every variable or sequence that they mention is an input. `integer` names those that are integers.
    `warning` is given at each use, as for the bound of a refuted theorem.
    """

    def __init__(
        self, formula: Any, given: Any = (), integer: Any = (), *, name: str | None = None, warning: str | None = None
    ) -> None:
        self.term, self.given = read_formula(formula, given, integer)
        self.name, self.warning = name, warning
        self.signature = Inputs(self.term, *self.given)
        integers = [v for v in self.signature.variables.values() if self.signature.is_integer(v.data.name)]
        self.conditions = (*(make("integer", v) for v in integers), *self.given)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.signature.names

    @property
    def expr(self) -> Any:
        """The formula in SymPy."""
        from derivations.readers.sympy_writer import to_sympy

        return to_sympy(self.term)

    def __repr__(self) -> str:
        integers = [name for name in self.inputs if self.signature.is_integer(name)]
        options = {"given": [str(h) for h in self.given], "integer": integers}
        return f"Bound({str(self.term)!r}{''.join(f', {key}={value}' for key, value in options.items() if value)})"

    def _repr_latex_(self) -> str:
        from derivations.reports.export.notebook import bound_latex

        return bound_latex(self)

    def evaluate(self, values: Mapping[Any, Any] | None = None, /, *, digits: int | None = None, **more: Any) -> Any:
        """The value as an `mpmath.mpf`, with a relative error of at most 10^-digits (50 by default).

        Raises `ValueError` outside the hypotheses, and `PrecisionError` where the digits cannot be certified.
        Inputs may also be given as a mapping, which is how to give one that is named `digits`.
        """
        if "digits" in self.inputs and "digits" not in map(str, values or ()):
            raise InputError("the keyword 'digits' sets the precision: give that input as evaluate({'digits': …})")
        self.warn()
        digits = DIGITS if digits is None else digits
        return to_mpf(enclose(self.term, self.point({**(values or {}), **more}), digits), digits)

    def lambdify(self, digits: int = DIGITS, module: str = "mpmath") -> Callable[..., Any]:
        """A plain function of keyword arguments, which does not check the hypotheses.

        For "mpmath" it raises its precision until it has the digits; for "numpy" it works in floats, and broadcasts.
        """
        from derivations.numeric.lambdas import mpmath_function, numpy_function

        if module not in ("mpmath", "numpy"):
            raise InputError(f"module must be 'mpmath' or 'numpy', not {module!r}")
        self.warn()
        if module == "numpy":
            return numpy_function(self.term, self.signature)
        return mpmath_function(self.term, self.signature, digits)

    def inverse(
        self, unknown: Any, *, at_most: Any = None, at_least: Any = None, largest: bool = False, given: Any = ()
    ) -> Bound:
        """The least (or largest) value of an input, within the hypotheses, at which this bound reaches a target.

        The target is a number, or a formula in new inputs, which `given` may constrain.
        """
        variable = self.signature.variables.get(self.signature.name(str(unknown)))
        if variable is None or (at_most is None) == (at_least is None):
            raise InputError("inverse takes a number as its unknown, and one of at_most and at_least")
        target, assumed = read_target(at_most if at_least is None else at_least)
        where = [h for h in self.given if mentions(h, variable)]
        return self._extremum(
            variable.data.name,
            largest,
            where=[*where, self.term <= target if at_least is None else self.term >= target],
            given=[*(h for h in self.given if h not in where), *assumed, *listed(given)],
            integer=(),
            warning=self.warning,
        )

    @classmethod
    def implicit(
        cls, *, least: Any = None, largest: Any = None, where: Any, given: Any = (), integer: Any = ()
    ) -> Bound:
        """The least, or the largest, value of an unknown that meets the conditions `where` (an infimum or supremum)."""
        if (least is None) == (largest is None):
            raise InputError("name the unknown by one of least and largest")
        return cls._extremum(str(least or largest), least is None, listed(where), listed(given), integer, None)

    @classmethod
    def _extremum(
        cls, unknown: str, largest: bool, where: list[Any], given: list[Any], integer: Any, warning: str | None
    ) -> Bound:
        return cls(*read_extremum(unknown, largest, where, given, integer), warning=warning)

    def point(self, values: Mapping[Any, Any]) -> Point:
        """The exact point, which meets the hypotheses."""
        point = self.signature.point(values, self.inputs)
        if failed := broken(self.conditions, point):
            raise InputError(_outside(failed, self.signature.named(values, ())))
        return point

    def warn(self) -> None:
        if self.warning:
            warnings.warn(self.warning, stacklevel=3)


def _outside(hypothesis: Term, values: Mapping[str, Any]) -> str:
    names = Inputs(hypothesis).names
    at = ", ".join(f"{name} = {_brief(values[name])}" for name in names)
    if hypothesis.op == "integer" and hypothesis.argument.op == "var":
        return f"{names[0]} must be an integer, but {at}"
    return f"the hypothesis {hypothesis} fails" + f" at {at}" * bool(at)


def _brief(value: Any) -> str:
    text = str(fmpz(value) if isinstance(value, int) else value)
    return text if len(text) <= 80 else text[:77] + "…"
