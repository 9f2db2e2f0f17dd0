"""The guarded translation to z3, which sees only `+ - *` over the atoms of the normal form, and rationals."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.algebra import COMPOUND
from derivations.kernel.context import Context
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.intervals import BOTTOM, NEGATIVE, NOUGHT, POSITIVE, SIGNS_OF, TOP, Interval, opposite
from derivations.kernel.operators import OPERATORS
from derivations.kernel.polynomials import Monomial, Poly, monomial_term
from derivations.kernel.terms import FALSE, TRUE, Term, all_of, any_of, eq, implies, is_comparison, negation

HIGHEST_POWER = 24
HIGHEST_ALGEBRAIC_DEGREE = 8  # of all roots of numbers together; past it z3 stalls, so they are only enclosed
LONGEST_COEFFICIENT = 1_200  # bits; z3 does not count the work of factoring, and stalls on longer ones
MOST_WORK = 50_000_000

# `linear` takes each monomial for a variable. Only `integer` knows more of integers than that they are 1 apart.
TACTICS = {
    "linear": ("smt",),
    "cylindrical": ("simplify", "elim-term-ite", "tseitin-cnf", "nlsat"),
    "reduced": ("qfnra-nlsat",),
    "incremental": ("simplify", "smt"),
    "integer": ("simplify", "smt"),
}
_RELATIONS = {signs: {"==": "=", "!=": "distinct"}.get(op, op) for op, signs in SIGNS_OF.items()}


class SolverError(RuntimeError):
    """z3 failed, which is a fault to report. Running out of work is no failure, and gives `unknown`."""


def answer(context: Context, formulas: Iterable[Term], method: str, work: int, bits: int) -> str:
    """`unsat` if z3 finds, within `work`, that the formulas cannot all hold. Ranges are rounded to `bits`."""
    translation = Translation(context, formulas, method, bits)
    if method != "linear" and any(c.height_bits() > LONGEST_COEFFICIENT for p in translation.polys for c in p.values()):
        return "unknown"
    return run(translation.script, TACTICS[method], min(max(int(work), 1), MOST_WORK))


@lru_cache(maxsize=512)
def run(script: str, tactics: tuple[str, ...], work: int) -> str:
    """The budget is the solver's own: `set-option` in the script would set it for the whole process."""
    import z3

    context = z3.Context()  # a fresh one, so that no answer depends on what was asked before
    try:
        solver = reduce(z3.AndThen, [z3.Tactic(name, context) for name in tactics]).solver()
        solver.set(rlimit=work)
        solver.from_string(script)
        return str(solver.check())
    except z3.Z3Exception as error:
        raise SolverError(f"z3 failed: {error}") from error


Tree = str | tuple["Tree", ...] | Poly


class Translation:
    def __init__(self, context: Context, formulas: Iterable[Term], method: str, bits: int) -> None:
        self.context, self.method, self.bits = context, method, bits
        self.polys: list[Poly] = []
        self.atoms: dict[Term, None] = {}
        self.names: dict[Term, str] = {}
        self.lines: list[str] = []
        self.facts = [self._formula(formula) for formula in formulas]
        self.facts += [self._formula(formula) for formula in self._definitions()]
        self.unit = poly.units(*self.polys)
        asserted = [f"(assert {self._text(fact)})" for fact in self.facts]
        self.script = "".join(self.lines + asserted)

    def _formula(self, formula: Term) -> Tree:
        op = formula.op
        if is_comparison(formula):
            return self._comparison(*self.context.gap(formula))
        if op in ("and", "or", "not", "implies") and formula.args:
            return ("=>" if op == "implies" else op, *map(self._formula, formula.args))
        if op == "integer" and self.method == "integer":
            return ("is_int", self._noted(self.context.poly(formula.argument)))
        normal = self.context.formula(formula)
        if normal in (TRUE, FALSE):
            return "true" if normal is TRUE else "false"
        if normal.op in ("exists", "!=", "not"):
            return ("not", self._declared(negation(normal), "Bool"))
        return self._declared(normal, "Bool")

    def _comparison(self, p: Poly, signs: int) -> Tree:
        if self.method != "linear":
            for base, e in poly.common_monomial(p):
                if e < 0:  # so the base is not 0, and an even power of it is positive
                    base_signs, is_odd = self.context.factor_sign(base), e.denominator == 1 and e.numerator % 2 == 1
                    unsure = is_odd and base_signs & NEGATIVE and base_signs & POSITIVE
                    p = {poly.times(m, ((base, (1 if unsure else 0) - e),)): c for m, c in p.items()}
                    signs = opposite(signs) if is_odd and not unsure and base_signs & NEGATIVE else signs
            p = poly.plus(*(self.context.expand(c, m) for m, c in p.items()))
        if (
            p
            and signs in (NEGATIVE, POSITIVE, NEGATIVE | POSITIVE)
            and all(plainly_integer(monomial_term(m)) for m in p)
        ):
            step = abs(poly.primitive(p)[0])
            sides = [
                (side, poly.plus(p, poly.constant(-step if side == POSITIVE else step)))
                for side in (NEGATIVE, POSITIVE)
            ]
            return ("or", *((_RELATIONS[side | NOUGHT], self._noted(q), "0.0") for side, q in sides if signs & side))
        return (_RELATIONS[signs], self._noted(p), "0.0")

    def _noted(self, p: Poly) -> Poly:
        self.polys.append(p)
        self.atoms.update(dict.fromkeys(poly.atoms(p)))
        return p

    def _definitions(self) -> Iterable[Term]:
        """What each atom is, for as long as that brings new atoms."""
        done, degree = 0, 1
        while done < len(self.atoms):
            term = list(self.atoms)[done]
            done += 1
            if term.op == "num":
                degree *= int(poly.units(*self.polys)[term].q)
            if term.op in COMPOUND:
                if term.op != "num" or degree <= HIGHEST_ALGEBRAIC_DEGREE:
                    self.facts.append(("=", self._noted(poly.atom(term)), self._noted(self.context.poly(term))))
            elif (definition := _definition(term)) is not TRUE:
                yield definition

    def _text(self, tree: Tree) -> str:
        if isinstance(tree, dict):
            return f"(+ 0.0 {' '.join(f'(* {_numeral(c)} {self._monomial(m)})' for m, c in tree.items())})"
        return tree if isinstance(tree, str) else f"({' '.join(map(self._text, tree))})"

    def _monomial(self, m: Monomial) -> str:
        if m and self.method == "linear":
            return self._variable(m)
        factors = ["1.0"]
        for base, e in m:
            count = int((e / self.unit[base]).p)
            if 0 < count <= HIGHEST_POWER:
                factors += [self._variable(poly.monomial([(base, self.unit[base])]))] * count
            else:
                factors.append(self._variable(((base, e),)))
        return f"(* {' '.join(factors)})" if m else "1.0"

    def _variable(self, m: Monomial) -> str:
        term = monomial_term(m)
        if term not in self.names:
            name = self._declared(term, "Real")
            self.lines += [f"(assert {bound})" for bound in self._bounds(name, self.context.monomial_range(m))]
            if self.method == "integer" and self.context.is_integer(term):
                self.lines.append(f"(assert (is_int {name}))")
        return self.names[term]

    def _bounds(self, name: str, bounds: Interval) -> Iterable[str]:
        if bounds.low is not BOTTOM:
            yield f"({'>' if bounds.low_open else '>='} {name} {_numeral(_rounded_down(bounds.low, self.bits))})"
        if bounds.high is not TOP:
            yield f"({'<' if bounds.high_open else '<='} {name} {_numeral(-_rounded_down(-bounds.high, self.bits))})"

    def _declared(self, term: Term, sort: str) -> str:
        if term not in self.names:
            self.names[term] = f"v{len(self.names)}"
            self.lines.append(f"(declare-const {self.names[term]} {sort})")
        return self.names[term]


def _definition(term: Term) -> Term:
    if term.op == "if":
        condition, then, otherwise = term.args
        return all_of(implies(condition, eq(term, then)), any_of(condition, eq(term, otherwise)))
    row = OPERATORS.get(term.op)
    return row.algebra(term, *term.args) if row and row.algebra else TRUE


def _numeral(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def _rounded_down(value: fmpq, bits: int) -> fmpq:
    """Long numerals slow z3 down."""
    bits = min(max(int(bits), 1), 200)
    if value.height_bits() <= bits:
        return value
    scale = fmpq(2) ** max(min(bits - value.p.bit_length() + value.q.bit_length(), 4 * bits), 0)
    return fmpq((value * scale).floor()) / scale
