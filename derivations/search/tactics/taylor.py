"""Taylor's remainder at a symbolic order, for the exponential, the logarithm, the sine and the cosine."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ONE, ZERO, Term, body_at, eq, make, subterms
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.folds import Fold, termwise, written
from derivations.search.tactics.shapes import inequality, outer_subterms

Remainder = tuple[str, tuple[Term, ...]]  # a fact, and its arguments before the order


def taylor(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Beside a function, the first terms of its series; or beside exp(x), one such term."""
    if not inequality(goal):
        return None
    parts = list(outer_subterms(goal.shows))
    for name, args in _remainders(goal, parts):
        for total in written(goal.shows):
            line = _with_remainder(search, Fold(search, goal, total), name, args, depth)
            if line and (proof := _by_algebra(search, goal, line) or _through_its_size(search, line, depth)):
                return proof
    for x in (t.argument for t in parts if t.op == "exp"):
        for n in (t.exponent for t in parts if t.op == "pow" and t.base is x):
            if make("factorial", n) in parts:
                whole = Line(goal).fact("exponential_series", x, ZERO)
                series = whole.goal.given[-1].left
                line = termwise(search, whole, "sum_exceeds_term", series, n, by=lambda g: search.prove(g, 0))
                if line and (proof := _by_algebra(search, goal, line)):
                    return proof
    return None


def _remainders(goal: Goal, parts: list[Term]) -> Iterator[Remainder]:
    for t in parts:
        match t.op:
            case "exp":
                yield "exp_remainder", (t.argument,)
            case "sin" | "cos":
                yield "wave_remainder", (t.argument, ONE if t.op == "sin" else ZERO)
            case "log" | "log1p":
                yield "log_remainder", (context_of(goal.given).normal((t.op == "log") * ONE - t.argument),)


def _polynomial(name: str, args: tuple[Term, ...], order: Term) -> Term:
    return next(t for t in subterms(FACTS[name](*args, order)) if t.op == "sum")


def _with_remainder(search: Search, fold: Fold, name: str, args: tuple[Term, ...], depth: int) -> Line | None:
    """The goal with the fact's own sum for this one, which may have another sign, index or first term."""
    varying = [t for t in subterms(fold.body) if t.op in ("factorial", "pow") and fold.i in t.free]
    if all(t.op == "pow" and t.exponent.op == "num" and t.base.op != "factorial" for t in varying):
        return None
    normal, pattern = context_of(fold.goal.given).normal, _polynomial(name, args, fold.high)
    for shift in dict.fromkeys((ZERO, normal(fold.low - pattern.low))) if fold.low.op == "num" else ():
        for sign in 1, -1:
            if search.samples.refute(fold.pointwise(eq(fold.body, sign * body_at(pattern, fold.i - shift)))):
                continue
            own = _polynomial(name, args, order := normal(fold.high - shift))
            head = make("sum", own.variable, own.body, own.low, normal(fold.low - shift - 1))
            line = search.rewrite(Line(fold.goal), fold.term, sign * (own - head), depth)
            if line := search.use(line, name, *args, order):
                return line
    return None


def _by_algebra(search: Search, goal: Goal, line: Line) -> Proof | None:
    added = [h for h in line.goal.given if h not in goal.given]
    return line.closed(smt.solve(search, line.goal, [*added, *smt.relevant(goal)], "incremental", smt.MEDIUM))


def _through_its_size(search: Search, line: Line, depth: int) -> Proof | None:
    """The smaller side is at most a bound on the remainder's size, and that is at most the larger."""
    large = line.goal.shows.args["<" in line.goal.shows.op]
    for bound in line.goal.given[:-3:-1]:
        proved = line
        if bound.op == "implies":
            premise = Goal(tuple(h for h in line.goal.given if h is not bound), bound.premise)
            if not (proof := search.prove(premise, 0)):
                continue
            proved, bound = line.then("detach", bound, sides=(proof,)), bound.conclusion
        if bound.op == "<=" and bound.left.op == "abs":
            rest = make("<=" if "=" in line.goal.shows.op else "<", bound.right, large)
            plain = Line(proved.goal.showing(rest)).keep(h for h in proved.goal.given if not h.has_binder)
            if proof := plain.closed(search.deepen(plain.goal, depth)):
                proved = proved.have(rest, proof)
                return proved.closed(smt.solve(search, proved.goal, [bound, rest], "linear", smt.MEDIUM))
    return None
