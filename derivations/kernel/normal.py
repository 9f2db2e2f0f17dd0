"""The normal form of a term (a polynomial) or of a formula, under what is known."""

from __future__ import annotations

from abc import abstractmethod
from functools import lru_cache, reduce
from math import factorial

from flint import arb, fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays.forms import PROBE
from derivations.kernel.arrays.measures import Measures, is_array_relation
from derivations.kernel.arrays.words import array_of
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import Evaluator
from derivations.kernel.intervals import EVERYTHING, NEGATIVE, NOUGHT, OF_SIGNS, POSITIVE, SIGNS_OF, Interval, around
from derivations.kernel.operators import OPERATORS
from derivations.kernel.operators.rows import natural, nothing
from derivations.kernel.polynomials import UNIT, Monomial, Poly, Shared, monomial_term, term_of
from derivations.kernel.precision import precision
from derivations.kernel.terms import (
    ARRAY_SIGNATURES,
    BINDERS,
    CALCULUS,
    FALSE,
    FORMULA,
    INFINITY,
    INTEGER,
    LIMITS,
    ONE,
    OUTCOME,
    PI,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    between,
    fresh,
    implies,
    in_range,
    is_array,
    is_comparison,
    is_infinite,
    is_number,
    lift,
    make,
    mentions,
    negation,
    on_the_way,
    ordered,
    precedes,
    rebuilt,
    substitute,
    var,
)

LONGEST_UNROLLING = 12
MOST_EVALUATED = 2000
_BOUND_NAMES = {INTEGER: "i", OUTCOME: "ω"}


class Normaliser(Measures):
    truths: dict[Term, None]  # formulas, as given and in normal form
    absurd: bool  # the hypotheses contradict each other
    _polys: dict[Term, Poly]
    _entered: dict[Term, tuple[Term, Normaliser]]

    @abstractmethod
    def reader_of(self, binder: Term) -> Normaliser: ...

    @abstractmethod
    def inside(self, variable: Term | None, guard: Term, body: Term) -> Normaliser:
        """What is known where the guard holds, once the variable has a new meaning."""

    def poly(self, term: Term) -> Poly:
        if term.is_plain:
            return plain_poly(term)
        if term not in self._polys:
            self._polys[term] = self._poly(term)
        return self._polys[term]

    def gap(self, comparison: Term) -> tuple[Poly, int]:
        """The comparison says that this polynomial has one of these signs."""
        left, right = comparison.args
        return poly.minus(self.poly(left), self.poly(right)), SIGNS_OF[comparison.op]

    def normal(self, term: Term) -> Term:
        if term.is_plain:
            return _plain_normal(term)
        if is_number(term):
            return term_of(min(self.cancelled(self.poly(term)), self.poly(term), key=len))
        if term.op in ("generated", "joined"):
            return self._closed(term)
        if is_array(term):
            return array_of(self.words(term), term)
        return self.formula(term) if term.sort == FORMULA else rebuilt(term, map(self.normal, term.args))

    def _poly(self, term: Term) -> Poly:
        op, args = term.op, term.args
        if op in BINDERS:
            return self._binder(term)
        if op in ARRAY_SIGNATURES:
            return self.measure(term)
        match op:
            case "add":
                return poly.plus(*map(self.poly, args))
            case "mul":
                return reduce(self.mul, map(self.poly, args))
            case "div":
                return self.mul(self.poly(args[0]), self.inverse(self.poly(args[1])))
            case "pow":
                return self._power(*args)
            case "exp" | "log" | "abs":
                return {"exp": self.exp, "log": self.log, "abs": self.abs}[op](self.poly(args[0]))
            case "min" | "max":
                return self._extreme(op, args)
            case "floor" | "ceiling":
                return self._rounded(op, args[0])
            case "factorial" if (n := poly.value_of(self.poly(args[0]))) is not None and n.q == 1 and 0 <= n < 1000:
                return poly.constant(factorial(int(n.p)))
            case "binomial" if self.formula(natural(*args)) is TRUE:
                return self._binomial(*args)
            case "if" if (condition := self.formula(args[0])) in (TRUE, FALSE):
                return self.poly(args[1 if condition is TRUE else 2])
            case "sin" | "cos":
                return self._wave(op, self.cancelled(self.poly(args[0])))
        if op in OPERATORS and (means := OPERATORS[op].means):
            return self.poly(means(*args))
        term = rebuilt(term, map(self.normal, args))
        return self._unreflected(term) if op in OPERATORS else poly.atom(term)

    def _power(self, base: Term, exponent: Term) -> Poly:
        b, e = self.poly(base), self.cancelled(self.poly(exponent))
        if (value := poly.value_of(e)) is not None:
            return self.power(b, value)
        if self.sign(b) == POSITIVE:
            return self.exp(self.mul(e, self.log(b)))
        if self.sign(b) == NEGATIVE and b != poly.constant(-1) and self.is_integer(term_of(e)):
            return self.mul(self._power(-ONE, exponent), self._power(-base, exponent))
        if self.sign(b) == NOUGHT and self.sign(e) == POSITIVE:
            return {}
        step = e.get((), fmpq(0))
        rest = poly.minus(e, poly.constant(step))
        if step > 0 and step.q == 1 and not self.sign(rest) & NEGATIVE and self.is_integer(term_of(rest)):
            return self.mul(self.power(b, step), self._power(base, term_of(rest)))
        return poly.atom(self.normal(base) ** term_of(e))

    def _wave(self, op: str, angle: Poly) -> Poly:
        """Without whole quarter turns, and with a positive leading coefficient."""
        quarters = int((2 * angle.get(((PI, 1),), fmpq(0))).floor())
        rest = poly.minus(angle, poly.scaled(poly.atom(PI), fmpq(quarters, 2)))
        phase = (quarters + (op == "cos")) % 4  # the value is sin(rest + phase * pi/2)
        sign, op = -1 if phase > 1 else 1, "cos" if phase % 2 else "sin"
        if not rest:
            return poly.constant(sign * (op == "cos"))
        if rest[poly.leading(rest)] < 0 and ((PI, 1),) not in rest:
            sign, rest = -sign if op == "sin" else sign, poly.scaled(rest, -1)
        return poly.scaled(poly.atom(make(op, term_of(rest))), sign)

    def _extreme(self, op: str, args: tuple[Term, ...]) -> Poly:
        kept = ordered(set(map(self.normal, args)))
        for candidate in kept[::-1]:
            if any(
                self.formula(make(">=" if op == "max" else "<=", a, candidate)) is TRUE
                for a in kept
                if a is not candidate
            ):
                kept.remove(candidate)
        return self.poly(kept[0]) if len(kept) == 1 else poly.atom(make(op, *kept))

    def _rounded(self, op: str, argument: Term) -> Poly:
        p = self.cancelled(self.poly(argument))
        whole = {m: c for m, c in p.items() if c.q == 1 and self.is_integer(monomial_term(m))}
        rounded = make(op, term_of(poly.minus(p, whole)))
        values = self.range(rounded)
        return poly.plus(whole, poly.constant(values.low) if values.low == values.high else poly.atom(rounded))

    def _unreflected(self, term: Term) -> Poly:
        """Of x and -x, the argument is the positive one; or else that whose leading coefficient is."""
        if (around_zero := OPERATORS[term.op].mirror) is not None and (p := self.poly(term.argument)):
            signs = self.sign(p)
            if signs & NEGATIVE and (not signs & POSITIVE or p[poly.leading(p)] < 0):
                other = self._function(make(term.op, self.normal(-term.argument)))
                return poly.minus(poly.constant(around_zero), other)
        return self._function(term)

    def _function(self, term: Term) -> Poly:
        """By the cases of its row, and with no whole number added to an argument that has a recurrence."""
        row, args = OPERATORS[term.op], term.args
        if (row.cases is nothing and not row.ratio) or self.formula(row.domain(*args)) is not TRUE:
            return poly.atom(term)
        for condition, value in row.cases(*args):
            if self.formula(condition) is TRUE:
                return self.poly(lift(value))
        steps = self.poly(args[0]).get((), fmpq(0)).floor()
        if row.ratio and 0 < abs(steps) <= LONGEST_UNROLLING:
            x = args[0]
            if steps < 0:
                return self.poly(make(term.op, x + 1) / row.ratio(x))
            if self.formula(row.domain(x - 1)) is TRUE:
                return self.poly(row.ratio(x - 1) * make(term.op, x - 1))
        return poly.atom(term)

    def _binomial(self, n: Term, k: Term) -> Poly:
        count = poly.value_of(self.poly(k))
        if count is not None and count <= LONGEST_UNROLLING:
            return reduce(self.mul, (self.poly((n - j) / (j + 1)) for j in range(int(count.p))), UNIT)
        fits = self.formula(k <= n)
        if fits is TRUE:
            return self.poly(make("factorial", n) / (make("factorial", k) * make("factorial", n - k)))
        return {} if fits is FALSE else poly.atom(make("binomial", self.normal(n), self.normal(k)))

    def is_integer(self, term: Term) -> bool:
        if plainly_integer(term) or make("integer", term) in self.truths:
            return True
        if term.op in ("add", "mul") and all(map(self.is_integer, term.args)):
            return True
        if term.op == "pow" and all(map(self.is_integer, term.args)):
            return not self.range(term.exponent).signs & NEGATIVE
        return term.op in ("factorial", "binomial")  # by our choice, also outside the domain

    def enter(self, binder: Term) -> tuple[Term, Normaliser]:
        """The binder with its standard variable and its limits in normal form, and what is known under it."""
        if binder not in self._entered:
            self._entered[binder] = self._enter(binder)
        return self._entered[binder]

    def _enter(self, binder: Term) -> tuple[Term, Normaliser]:
        old, scope = binder.variable, BINDERS[binder.op]
        name = PROBE if binder.op == "entrywise" else _BOUND_NAMES.get(old.sort, "v")
        new = fresh(var(name), binder, sort=old.sort)
        limits = [self.normal(a) for a in binder.args[scope:]]
        binder = rebuilt(binder, [*(substitute(a, {old: new}) for a in binder.args[:scope]), *limits])
        return binder, self.inside(new, self._guard(binder), binder.body)

    def _guard(self, binder: Term) -> Term:
        """A condition on its variable, outside which its body matters neither to its value nor to its existence."""
        x, _, *ends = binder.args
        match binder.op:
            case "sum" | "product":
                return in_range(x, *ends)
            case "sup" | "inf" | "joined" | "mutual":
                return binder.condition
            case "integral" if self._in_order(*ends):
                return between(x, binder.low, binder.high)
            case "integral" if self._in_order(*ends[::-1]):
                return between(x, binder.high, binder.low)
            case op if op in LIMITS:
                return on_the_way(op, x, binder.point)
        return TRUE

    def _in_order(self, low: Term, high: Term) -> bool:
        """Without what is known of binders, since an integral's own sign would lead back here."""
        order = precedes(low, high, strictly=False)
        return order is TRUE or (order is not FALSE and self.inside(None, TRUE, order).formula(order) is TRUE)

    def _closed(self, binder: Term) -> Term:
        binder, inner = self.enter(binder)
        rest = binder.args[2:]
        if binder.op in ("joined", "mutual"):
            rest = (self.inside(binder.variable, TRUE, binder.condition).formula(binder.condition),)
        return rebuilt(binder, (binder.variable, inner.normal(binder.body), *rest))

    def _binder(self, term: Term) -> Poly:
        op = term.op
        if op in ("sum", "product") and term.high is not INFINITY:
            index, summand, low, high = term.args
            steps = poly.value_of(self.poly(high - low))
            if steps is not None and steps < LONGEST_UNROLLING and self.is_integer(low):
                parts = [self.poly(substitute(summand, {index: low + k})) for k in range(int(steps.floor()) + 1)]
                return poly.plus(*parts) if op == "sum" else reduce(self.mul, parts, UNIT)
            if self.formula(high < low) is TRUE:
                return poly.constant(op == "product")
        if (reader := self.reader_of(term)) is not self:
            return reader.poly(term)
        if op not in ("sum", "expect", *CALCULUS):
            return poly.atom(self._closed(term))
        if op == "integral" and self._in_order(term.high, term.low):
            if self._in_order(term.low, term.high):
                return {}
            return poly.scaled(self.poly(rebuilt(term, (term.variable, term.body, term.high, term.low))), -1)
        term, inner = self.enter(term)
        body = inner.poly(term.body)
        if len(body) > 1 and (op != "sum" or term.high is INFINITY):
            # Only finite sums are additive without more ado; a constant factor comes out of all.
            scale, factors = inner.factor(body)
            body = {factors: scale} if scale else {}
        return poly.plus(*(self._pulled_out(term, m, c, inner) for m, c in body.items()))

    def _pulled_out(self, term: Term, m: Monomial, coefficient: fmpq, inner: Normaliser) -> Poly:
        index, _, *limits = term.args
        varying = tuple(power for power in m if mentions(power[0], index))
        # Read afresh, since a sign that holds under the binder may fail where its range is empty.
        fixed = self.poly(monomial_term(tuple(power for power in m if power not in varying)))
        rest = rebuilt(term, (index, term_of(inner.expand(fmpq(1), varying)), *limits))
        if not varying and term.op in ("expect", "derivative", *LIMITS):
            total = poly.constant(term.op != "derivative")
        elif not varying and term.op == "integral":
            total = {} if any(map(is_infinite, limits)) else self.poly(limits[1] - limits[0])
        elif not varying and limits[1] is not INFINITY and all(map(self.is_integer, limits)):
            total = self.poly(make("max", limits[1] - limits[0] + 1, 0))
        else:
            is_standard = fresh(var(index.data.name.rstrip("'")), rest).data.name == index.data.name
            total = poly.atom(rest if is_standard else self._closed(rest))
        return poly.scaled(self.mul(fixed, total), coefficient)

    def binder_range(self, term: Term) -> Interval:
        if term.op == "probability":
            return Interval(fmpq(0), fmpq(1), False, False)
        if term.op in LIMITS or (term.op == "integral" and self._in_order(term.low, term.high)):
            term, inner = self.enter(term)
            return OF_SIGNS[inner.sign(inner.poly(term.body)) | NOUGHT]
        if term.op not in ("sum", "product", "expect", "conditional"):
            return EVERYTHING
        if (reader := self.reader_of(term)) is not self:
            return reader.range(term)
        if not term.free and (enclosure := _enclosure(term)):
            return enclosure
        term, inner = self.enter(term)
        signs = inner.sign(inner.poly(term.body))
        is_finite = term.op in ("sum", "product") and term.high is not INFINITY
        if term.op == "product":
            return OF_SIGNS[signs | POSITIVE] if is_finite and not signs & NEGATIVE else EVERYTHING
        has_terms = is_finite and self.is_integer(term.low) and self.range(term.high).low >= self.range(term.low).high
        return OF_SIGNS[signs if has_terms else signs | NOUGHT]

    def formula(self, formula: Term) -> Term:
        """An equivalent formula: `TRUE` or `FALSE` where signs settle it."""
        if self.absurd or formula in self.truths:
            return TRUE
        result = self._formula(formula)
        return TRUE if result in self.truths else FALSE if negation(result) in self.truths else result

    def _formula(self, formula: Term) -> Term:
        op, args = formula.op, formula.args
        if is_comparison(formula):
            gap, wanted = self.gap(formula)
            signs = self.sign(gap)
            if not signs & ~wanted or not signs & wanted:
                return FALSE if signs & ~wanted else TRUE
            if op in ("<", "<=") or (op in ("==", "!=") and gap[poly.leading(gap)] < 0):
                op, gap = op.replace("<", ">"), poly.scaled(gap, -1)
            return make(op, term_of(gap), ZERO)
        if is_array_relation(formula):
            return self.compared(formula)
        match op:
            case "and" | "or":
                neutral, join = (TRUE, all_of) if op == "and" else (FALSE, any_of)
                parts = [part for part in dict.fromkeys(map(self.formula, args)) if part is not neutral]
                return negation(neutral) if negation(neutral) in parts else join(*parts)
            case "not":
                return negation(self.formula(args[0]))
            case "implies":
                premise = self.formula(args[0])
                return (
                    TRUE if premise is FALSE else implies(premise, self.inside(None, args[0], args[1]).formula(args[1]))
                )
            case "known" | "independent" | "mutual":
                return self._closed(formula)
            case "forall" | "exists":
                closed = self._closed(formula)
                return closed if mentions(closed.body, closed.variable) else closed.body
            case "converges":
                return make(op, self._closed(args[0]))
            case "integer":
                value = self.normal(args[0])
                if self.is_integer(args[0]) or self.is_integer(value):
                    return TRUE
                return FALSE if self.range(value).integers().is_empty else make(op, value)
            case "finite":
                return TRUE
            case "==" | "!=" if self.normal(args[0]) is self.normal(args[1]):
                return TRUE if op == "==" else FALSE
        return rebuilt(formula, map(self.normal, args))


@lru_cache(maxsize=8192)
def plain_poly(term: Term) -> Poly:
    if term.op in ("add", "mul"):
        parts = map(plain_poly, term.args)
        return Shared(poly.plus(*parts) if term.op == "add" else reduce(poly.product, parts))
    return Shared(
        poly.constant(term.data) if term.op == "num" else poly.atom(rebuilt(term, map(_plain_normal, term.args)))
    )


@lru_cache(maxsize=8192)
def _plain_normal(term: Term) -> Term:
    return term_of(plain_poly(term)) if is_number(term) else rebuilt(term, map(_plain_normal, term.args))


@lru_cache(maxsize=256)
def _enclosure(constant: Term) -> Interval | None:
    evaluator = Evaluator({})
    evaluator.terms_left = MOST_EVALUATED
    try:
        with precision(64):
            return around(arb(evaluator.value(constant)))
    except ArithmeticError:
        return None
