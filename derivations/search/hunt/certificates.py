"""Turns a point that seems to break a claim into a certificate, and has the kernel confirm it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import arb, fmpq

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.counterexamples import Counterexample, K, Point, Refutation, Table, refute
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import UndefinedError, UnknownError, rational
from derivations.kernel.precision import precision
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    BINDERS,
    HALF,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    body_at,
    entry,
    is_comparison,
    make,
    num,
    substitute,
    subterms,
)
from derivations.rewriting import replaced
from derivations.search.hunt.rounding import PLAIN, rounded
from derivations.search.points import End, Range, Sample
from derivations.search.points.estimates import NO, UNKNOWN, Values, degree, estimator, tester
from derivations.search.points.genes import Choice, Slot
from derivations.search.points.plans import INDEX, MEMBER, members, opened, unknowns
from derivations.search.points.solving import roots
from derivations.search.prover import prove

LONGEST_TABLE = 3_000
_LARGEST_VALUE = 2_000  # nodes of a closed term
_EFFORT = 0.15
_MOST_FAILURES = (1, 3, 4, 5)  # by the end of each stage of the hunt
_FAR = (1_000, 10**12)
_LOOKAHEAD = 40  # entries of a tail that are tested before the prover is troubled


class Certifier:
    """Has the kernel confirm samples for one claim. The prover may fail only so often, since that is slow."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.answers = claim, dict[Claim, Proof | None]()
        self.refutation: Refutation | None = None  # of the last sample that it accepted

    def __call__(self, sample: Sample, stage: int) -> tuple[Counterexample, Term] | None:
        """The certificate and the link that fails, if the values can be made exact and the sequences extended."""

        def ask(needed: Claim) -> Proof | None:
            if needed not in self.answers and sum(p is None for p in self.answers.values()) < _MOST_FAILURES[stage]:
                attempt = prove(needed, (), _EFFORT)
                self.answers[needed] = attempt if isinstance(attempt, Proof) else None
            return self.answers.get(needed)

        with suppress(RejectedError, UndefinedError, UnknownError):
            self.refutation = refute(self.claim, ExactPoint(self.claim, sample).counterexample(), ask)
            return self.refutation.found, self.refutation.failing
        return None


class ExactPoint:
    """Closed terms for the values of a sample, and a rule for the rest of each sequence."""

    def __init__(self, claim: Claim, sample: Sample) -> None:
        self.claim, self.sample, self.point = claim, sample, Point(Counterexample(()), lambda _: None)
        self.universal = [f for f in opened(claim.given) if f.op == "forall"]
        sample.choose, sample.work, sample.most_work = _plainest, 0, 1_000_000

    def counterexample(self) -> Counterexample:
        used = dict.fromkeys(u for f in (*self.claim.given, self.claim.shows) for u in unknowns(f))
        tables: list[Table] = []
        with precision(self.sample.bits):
            for part in _uses(self.claim.shows):  # where the claim is undefined, the trial stopped short of some
                with suppress(UndefinedError):
                    estimator(part)(self.sample)
            # A reader wants to see every entry that a hypothesis ties to those that the claim uses.
            self.sample.horizon = 1 + max((s[1] for s in self.sample.chosen if isinstance(s, tuple)), default=0)
            if self.universal and self.sample.horizon > LONGEST_TABLE:
                raise UnknownError
            if not all(degree(tester(formula), self.sample) > UNKNOWN for formula in self.universal):
                raise UnknownError
            for symbol in dict.fromkeys((*self.sample.plan.order, *used)):
                if isinstance(symbol, Symbol) and symbol in used:
                    tables.append(self._table(symbol, tables))
            self._catch_up()
        return Counterexample(tuple((v, self.point.values[v]) for v in used if isinstance(v, Term)), tuple(tables))

    def _catch_up(self) -> None:
        """Make every choice so far exact. They come in an order in which each needs only those before."""
        for slot, choice in self.sample.chosen.items():
            known = self.point.values if isinstance(slot, Term) else self.point.entries
            if slot in known:
                continue
            if isinstance(choice, End) and choice.term is not None:
                at = {} if isinstance(slot, Term) else {INDEX: num(slot[1])}
                value = self.point.ground(substitute(choice.term, at))
            else:
                number = choice.number if isinstance(choice, End) else choice
                value = num(number if isinstance(number, fmpq) else rational(number.mid()))
            if value.size > _LARGEST_VALUE:
                raise UnknownError
            known[slot] = value  # type: ignore[index]

    def _table(self, symbol: Symbol, earlier: list[Table]) -> Table:
        is_bound = any(symbol in unknowns(f) for f in self.universal)
        used = [slot[1] for slot in self.sample.chosen if isinstance(slot, tuple) and slot[0] == symbol]
        first, end = min(used + [0] * is_bound, default=0), max(used, default=0) + 1
        if end - first > LONGEST_TABLE:
            raise UnknownError
        for _ in range(4):
            for k in range(first, end):
                self.sample.member(symbol, (arb(k),))
            self._catch_up()
            entries = tuple(self.point.entries[symbol, k] for k in range(first, end))
            for tail in dict.fromkeys(self._tails(symbol, entries[-1], end)) if is_bound else [ZERO]:
                table = Table(entry(symbol, K), first, entries, tail)
                if not is_bound or self._extends([*earlier, table]):
                    return self._adopted(table)
            end = max(end + 1, *(len(t.entries) + t.first for t in earlier), 0)
        raise UnknownError

    def _adopted(self, table: Table) -> Table:
        """From here on, the sample's later entries of this sequence are those of the tail."""
        symbol, end = table.head.data, table.first + len(table.entries)
        self.point.tails[symbol] = end, table.tail
        if not members(table.tail):
            later = max((slot[1] for slot in self.sample.chosen if isinstance(slot, tuple)), default=0) + 12
            for k in range(end, later):
                self.sample[symbol, k] = estimator(self.point.entry(symbol, k))(self.sample)
        return table

    def _tails(self, symbol: Symbol, last: Term, end: int) -> Iterator[Term]:
        """Constants first, since they need no proof; then the limits that the hypotheses set; then simple laws."""
        yield from (last, ZERO, ONE)
        conditions = [c for c in self.sample.plan.conditions.get(symbol, ()) if is_comparison(c.formula) and not c.soft]
        limits = []
        for condition in conditions:
            steady = condition.formula
            for member in members(steady):
                steady = replaced(steady, member, MEMBER) if member.data == symbol else steady
            for formula in dict.fromkeys((steady, condition.formula)):
                found = [substitute(root, {INDEX: K}) for root in roots(*formula.args, MEMBER) or ()]
                limits += [self.point.ground(root, far={K: end}) for root in found]
        yield from (limit for limit in limits if not limit.free)
        if all(c.formula.op != "==" for c in conditions):
            steps = K + (1 - end)
            yield from (num(-1), num(10), last + steps, last - steps, last * HALF**steps, last * num(2) ** steps)
            yield from (last * end / (K + 1), 1 - (1 - last) * HALF**steps)
        for limit in limits:
            with suppress(UndefinedError, UnknownError):
                yield _total(limit, last) if members(limit) else limit
        for limit in limits:
            yield from (limit / 2, limit + 1, limit - 1) if not members(limit) else ()

    def _extends(self, tables: list[Table]) -> bool:
        """Whether the hypotheses on these sequences alone seem to hold along their tails."""
        point, symbols = _Extended(self.sample, tables), {table.head.data for table in tables}
        point.horizon = max(table.first + len(table.entries) for table in tables) + _LOOKAHEAD
        relevant = [f for f in self.universal if tables[-1].head.data in unknowns(f)]
        ready = [f for f in relevant if all(m.data in symbols for m in members(f))]
        if any(m.data not in symbols for table in tables for m in members(table.tail)):
            return True
        own = [c for c in self.sample.plan.conditions.get(tables[-1].head.data, ()) if c.formula.op == "=="]
        if not members(tables[-1].tail) and any(m.data not in symbols for c in own for m in members(c.formula)):
            return False
        if not any(members(table.tail) for table in tables):  # so a far entry costs no more than a near one
            far = [body_at(f, index) for f in ready if not _has_folds(f) for index in _FAR]
            if any(degree(tester(formula), point) == NO for formula in far):
                return False
        return all(degree(tester(formula), point) > UNKNOWN for formula in ready)


class _Extended(Values):
    most_work = 2_000_000

    def __init__(self, sample: Sample, tables: list[Table]) -> None:
        super().__init__({v: x for v, x in sample.items() if isinstance(v, Term)})
        self.tables = {table.head.data: table for table in tables}

    def member(self, symbol: Symbol, args: tuple[arb, ...]) -> arb:
        table, index = self.tables[symbol], float(args[0])
        if not table.first <= index < 2 * _FAR[-1]:
            raise UnknownError
        if (slot := (symbol, int(index))) not in self:
            outer, self[K] = self.get(K, args[0]), args[0]
            place = slot[1] - table.first
            self[slot] = estimator(table.entries[place] if place < len(table.entries) else table.tail)(self)
            self[K] = outer
        return self[slot]


def _has_folds(formula: Term) -> bool:
    return any(term.op in ("sum", "product") for term in subterms(formula))


def _uses(term: Term) -> list[Term]:
    """Terms that read the same entries as this one, and do no other arithmetic."""
    if term.op == "entry" or not members(term):
        return [term] if term.op == "entry" else []
    if term.op in ("sum", "product") and term.high is not INFINITY:
        return [make("sum", term.variable, part, *term.args[2:]) for part in _uses(term.body)]
    return [] if term.op in BINDERS else [part for arg in term.args for part in _uses(arg)]


def _total(rule: Term, last: Term) -> Term:
    """A recurrence that is defined whatever the earlier entries, and agrees with the rule if they keep their sign."""
    if defined(rule) is TRUE:
        return rule
    value = estimator(last)(Values())
    is_falling = estimator(_with_entries(rule, lambda _: last))(Values({K: arb(10**6)})) < value
    least = ZERO if is_falling or not value > 0 else num(rounded(value, 1)[0])
    return _with_entries(rule, lambda member: make("max", member, least))


def _with_entries(rule: Term, instead: Callable[[Term], Term]) -> Term:
    for member in members(rule):
        rule = replaced(rule, member, instead(member))
    return rule


def _plainest(slot: Slot, ranges: list[Range], point: Values) -> Choice:
    """For an entry that the claim does not use: the one before it again, or else a plain number."""
    before = point.chosen.get((slot[0], slot[1] - 1)) if isinstance(point, Sample) and isinstance(slot, tuple) else None
    for value in (before, *PLAIN):
        if isinstance(value, fmpq) and any(arb(value) in within for within in ranges):
            return value
    return next((end for end in ranges[0][:2] if isinstance(end, End) and end.closed), None) or ranges[0].inside()
