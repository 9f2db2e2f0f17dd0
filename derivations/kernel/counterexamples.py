"""Certificates of refutation: an exact point where the hypotheses hold, and the conclusion fails or is undefined.

Evaluation settles most formulas. What it cannot (a tie between irrationals, a hypothesis on the infinite tail of a
sequence) becomes a claim without the point's variables, whose proof the certificate carries.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from flint import fmpq

from derivations.kernel import terms
from derivations.kernel.claims import Checked, Claim, RejectedError
from derivations.kernel.definedness import defined, plainly_integer
from derivations.kernel.enclosures import (
    HOLDS_AT,
    Evaluator,
    OutOfReachError,
    UndefinedError,
    UnknownError,
    precisions,
)
from derivations.kernel.precision import precision
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.special_cases import Case, special_case
from derivations.kernel.terms import INFINITY, INTEGER, Symbol, Term, body_at, conjuncts, make, num, subterms

K = terms.var("·k", INTEGER)  # the index in the rule for a tail
LONGEST_UNROLLED = 5_000


class Table(NamedTuple):
    """A sequence: its entries from `first` on, and then `tail`, a term in K and in entries before K."""

    head: Term  # the entry at K
    first: int
    entries: tuple[Term, ...]
    tail: Term


class Counterexample(NamedTuple):
    values: tuple[tuple[Term, Term], ...]  # each variable, with a closed term
    tables: tuple[Table, ...] = ()
    proofs: tuple[tuple[Claim, Proof], ...] = ()
    case: tuple[Any, ...] = ()  # a `Case`, if it is a point of a special case of the claim


class Refutation(Checked):
    """A claim whose counterexample was confirmed, and the part of its conclusion that fails there."""

    __slots__ = ("claim", "failing", "found")
    claim: Claim
    found: Counterexample
    failing: Term

    def __reduce__(self) -> tuple[Any, ...]:
        return refute, (self.claim, self.found)


def refute(claim: Claim, found: Counterexample, ask: Callable[[Claim], Proof | None] | None = None) -> Refutation:
    """Raises `RejectedError` unless it refutes the claim. The proofs that `ask` gives become the certificate's."""
    claim, proofs = Claim(tuple(claim.given), claim.shows), dict[Claim, Proof]()

    def recording(needed: Claim) -> Proof | None:
        return proofs.setdefault(needed, proof) if ask and (proof := ask(needed)) else None

    failing = confirm(claim, found, recording if ask else None)
    found = found._replace(proofs=tuple(proofs.items())) if ask else found
    return Refutation._made(claim=claim, found=found, failing=failing)


def is_opaque(claim: Claim) -> bool:
    """Whether some quantity has a meaning that the hypotheses may not tell in full, or takes more than a point."""
    return any(
        t.op == "call" or t.has_array or t.sort == terms.OUTCOME or (isinstance(t.data, Symbol) and t.data.opaque)
        for t in subterms(*claim.given, claim.shows)
    )


@precision()
def confirm(claim: Claim, found: Counterexample, ask: Callable[[Claim], Proof | None] | None = None) -> Term:
    """The part of the conclusion that fails; or `RejectedError`. `ask` stands in for the certificate's proofs."""
    try:
        point, claim = Point(found, ask or dict(found.proofs).get), unquantified(claim)
        claim = unquantified(special_case(claim, Case(*found.case))) if found.case else claim
        _require(not is_opaque(claim), "an opaque quantity cannot be given a value")
        _require(all(v in point.values for f in (*claim.given, claim.shows) for v in f.free), "a value is missing")
        point.check(found)
        _require(all(map(point.meets, claim.given)), "a hypothesis is not confirmed")
        links = conjuncts(claim.shows)
        truths = {link: point.truth(link) for link in links}
        for link in sorted(links, key=lambda link: truths[link] is None):
            if truths[link] is False or (truths[link] is None and point.disproved(link)):
                return link
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise RejectedError(f"malformed counterexample: {error!r}") from error
    raise RejectedError("the conclusion is not seen to fail")


def unquantified(claim: Claim) -> Claim:
    """A claim whose counterexamples give ones to this claim, with no `forall` or `implies` around its conclusion."""
    given, shows = claim
    if shows.op == "forall":
        return unquantified(Claim(given, body_at(shows, terms.fresh(shows.variable, shows, *given))))
    return unquantified(Claim((*given, shows.premise), shows.conclusion)) if shows.op == "implies" else claim


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise RejectedError(reason)


class Point:
    def __init__(self, found: Counterexample, ask: Callable[[Claim], Proof | None]) -> None:
        self.values, self.ask = dict(found.values), ask
        self.entries = {(t.head.data, t.first + k): x for t in found.tables for k, x in enumerate(t.entries)}
        self.tails = {t.head.data: (t.first + len(t.entries), t.tail) for t in found.tables}

    def check(self, found: Counterexample) -> None:
        """That the certificate describes a point at all, so that nothing undefined comes from the point itself."""
        _require(len(self.tails) == len(found.tables), "a sequence has two tables")
        _require(K not in self.values and all(v.op == "var" for v in self.values), "a value is not of a variable")
        placed = [*self.values.items(), *((t.head, x) for t in found.tables for x in t.entries)]
        for unknown, value in dict.fromkeys(placed):
            _require(terms.is_number(unknown), "not a numeric unknown")
            _require(not terms.variables(value) and not _entries(value), "a value is not closed")
            kind = "integer" if unknown.sort == INTEGER else "finite"
            _require(self.truth(make(kind, value)), "a value is not of its sort")
        for place, (head, first, _, tail) in enumerate(found.tables):
            _require(isinstance(first, int) and head is terms.entry(head.data, K), "not the table of a sequence")
            earlier = {t.head for t in found.tables[:place]}
            steps = [_offset(e.index, K) for e in _entries(tail) if e not in earlier]
            _require(all(step is not None and step < 0 for step in steps), "a tail is circular")
            _require(terms.variables(tail) <= {K}, "a tail has variables")
            _require(not any(t.op in terms.BINDERS for t in subterms(tail)), "a tail has a binder")
            is_whole = head.sort == INTEGER and plainly_integer(tail)
            _require(head.sort == terms.REAL or is_whole, "a tail is not of its sort")
            inside = Claim((self.tails[head.data][0] <= K,), make("finite", tail))
            _require(defined(tail) is terms.TRUE or self.truth(inside.shows) or self._proved(inside), "undefined tail")

    def truth(self, formula: Term) -> bool | None:
        """Whether it is defined and holds; None if evaluation cannot tell."""
        for bits in precisions(formula):
            with precision(bits), suppress(UnknownError):
                try:
                    return PointEvaluator(self).holds(formula)
                except UndefinedError:
                    return False
                except OutOfReachError:
                    break
        return None

    def meets(self, formula: Term) -> bool:
        if formula.op == "and":
            return all(map(self.meets, formula.args))
        if formula.op == "implies" and self.truth(formula.premise):
            return self.meets(formula.conclusion)
        if formula.op == "forall" and (met := self._meets_each(formula)) is not None:
            return met
        if (truth := self.truth(formula)) is not None:
            return truth
        return self._proved(Claim(self._definitions(ground := self.ground(formula)), ground))

    def disproved(self, formula: Term) -> bool:
        given = self._definitions(ground := self.ground(formula))
        if self._proved(Claim(given, terms.negation(ground))):
            return True
        # It is no fault of an integral that its body has no value at one point, nor of a limit on one side.
        is_calculus = any(t.op in terms.CALCULUS for t in subterms(ground))
        return not is_calculus and self._proved(Claim((*given, ground), terms.FALSE))

    def _meets_each(self, formula: Term) -> bool | None:
        """A hypothesis on all integers from some point on: one by one through the tables, then on the tails."""
        index, body = formula.args
        guards = conjuncts(body.premise) if body.op == "implies" and index.sort == INTEGER else ()
        sides = [g.args if g.op == "<=" else g.args[::-1] if g.op == ">=" else (g, g) for g in guards[:2]]
        if not sides or sides[0][1] is not index or terms.mentions(sides[0][0], index):
            return None
        is_finite = len(sides) == 2 and sides[1][0] is index and not terms.mentions(sides[1][1], index)
        first, last = self.ground(sides[0][0]), self.ground(sides[1][1] if is_finite else sides[0][0])
        if first.op != "num" or last.op != "num":
            return None
        ends = [] if is_finite else [self.tails[e.data][0] + 2 for e in _entries(body)]
        indices = range(int(first.data.ceil()), max([int(last.data.floor()), *ends]) + 1)
        if indices.stop - indices.start > LONGEST_UNROLLED:
            return None
        met = all(self.meets(body_at(formula, k)) for k in indices)
        if is_finite or not met:
            return met
        rest = make("implies", terms.all_of(*guards[1:]), body.conclusion) if guards[1:] else body.conclusion
        rest = self.ground(terms.substitute(rest, {index: K}), far={K: indices.stop})
        beyond = Claim((indices.stop <= K, *self._definitions(rest)), rest)
        return self._proved(beyond) if rest.free else self.meets(rest)

    def _proved(self, claim: Claim) -> bool:
        proof = self.ask(claim)
        if proof is not None:
            replay(claim.goal(), proof)
        return proof is not None

    def _definitions(self, formula: Term) -> tuple[Term, ...]:
        """The equations that define the sequences, if any is left in the formula."""
        if not _entries(formula):
            return ()
        listed = [terms.eq(terms.entry(symbol, k), value) for (symbol, k), value in self.entries.items()]
        rules = [terms.implies(end <= K, terms.eq(terms.entry(s, K), tail)) for s, (end, tail) in self.tails.items()]
        return (*listed, *(terms.forall(K, rule) for rule in rules))

    def entry(self, symbol: Symbol, index: int) -> Term:
        if (symbol, index) in self.entries:
            return self.entries[symbol, index]
        if symbol not in self.tails or index < self.tails[symbol][0]:
            raise OutOfReachError
        return terms.substitute(self.tails[symbol][1], {K: num(index)})

    def ground(self, term: Term, far: dict[Term, int] | None = None) -> Term:
        """The term at the point, with the same domain, rational parts worked out. `far` has lower bounds on indices."""
        evaluator = PointEvaluator(self)

        def visit(t: Term, far: dict[Term, int]) -> Term:
            if t.args and terms.is_number(t) and not t.free and t.op not in terms.CALCULUS:
                with suppress(ArithmeticError):
                    if t.op == "entry":
                        return visit(self.entry(t.data, int(evaluator.integer(t.index, t))), far)
                    if INFINITY not in t.args and isinstance(value := evaluator.value(t), fmpq):
                        return num(value)
                    if t.op in ("sum", "product") and INFINITY not in t.args:
                        low, high = (int(evaluator.integer(limit, t)) for limit in t.args[2:])
                        if high - low < LONGEST_UNROLLED:
                            parts = [body_at(t, k) for k in range(low, high + 1)]
                            return visit(terms.add(parts) if t.op == "sum" else terms.mul(parts), far)
            if t.op == "entry" and t.data in self.tails and not _entries((rule := self.tails[t.data])[1]):
                for index, least in far.items():
                    if (step := _offset(t.index, index)) is not None and least + step >= rule[0]:
                        return visit(terms.substitute(rule[1], {K: t.index}), far)
            inner = {v: k for v, k in far.items() if v is not t.variable} if t.op in terms.BINDERS else far
            args = [visit(a, inner) for a in t.args]
            if t.op in ("add", "mul"):
                join, neutral = (terms.add, terms.ZERO) if t.op == "add" else (terms.mul, terms.ONE)
                return join(a for a in args if a is not neutral)
            return args[0] if t.op in ("div", "pow") and args[1] is terms.ONE else terms.rebuilt(t, args)

        return visit(terms.substitute(term, self.values), far or {})


def _entries(term: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op == "entry"]


def _offset(term: Term, index: Term) -> int | None:
    """The integer c, if the term is `index + c`."""
    if term.op == "add" and len(term.args) == 2 and term.args[1].op == "num" and term.args[1].data.q == 1:
        inner = _offset(term.args[0], index)
        return None if inner is None else inner + int(term.args[1].data.p)
    return 0 if term is index else None


class PointEvaluator(Evaluator):
    def __init__(self, at: Point) -> None:
        super().__init__({})
        self.at = at

    def holds(self, formula: Term) -> bool:
        """Two sides that are defined, and are one term at the point, are equal."""
        if not terms.is_comparison(formula) or not formula.free <= self.at.values.keys() or self.point:
            return super().holds(formula)
        for side in formula.args:
            self.value(side)
        try:
            return super().holds(formula)
        except UnknownError:
            if self.at.ground(formula.left) is self.at.ground(formula.right):
                return 0 in HOLDS_AT[formula.op]
            raise

    def other(self, term: Term) -> Any:
        if term.op == "var" and term in self.at.values:
            return self.value(self.at.values[term])
        if term.op == "entry":
            return self.value(self.at.entry(term.data, int(self.integer(term.index, term))))
        return super().other(term)
