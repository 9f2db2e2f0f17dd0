"""Counterexamples with small exact vectors and matrices, short sums, and quadratics for the unknown functions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from derivations.kernel import terms
from derivations.kernel.arrays.forms import GRADIENT
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.counterexamples import Refutation, is_opaque, refute, unquantified
from derivations.kernel.definedness import defined
from derivations.kernel.proofs import Proof
from derivations.kernel.sorts import SINGLE
from derivations.kernel.special_cases import Case, special_case, written_out
from derivations.kernel.terms import FORMULA, INTEGER, OUTCOME, TRUE, Symbol, Term, subterms
from derivations.printing import show
from derivations.search.hunt import DEEP, QUICK, Certifier, Hunt
from derivations.search.points import Sample
from derivations.search.prover import prove
from derivations.search.tactics.shapes import root_of
from derivations.search.witnesses import Witness, witness

MOST_CASES = 10
MOST_DEEP_HUNTS = 3
_EFFORT = 0.1
_ENTRY = re.compile(r"(?P<name>.+?)(\[(?P<row>\d+)(, (?P<column>\d+))?\])?(?P<place>\(.*\))?")


def refutation(claim: Claim, is_square: bool = False) -> Refutation | None:
    """In the smallest case that is found to have one. With `is_square`, all dimensions have one size."""
    parts = list(subterms(claim.shows, *claim.given))
    if any(t.sort == OUTCOME or (isinstance(t.data, Symbol) and t.data.opaque) for t in parts):
        return None
    hunts = []
    cases = (pair for pair in _cases(unquantified(claim)) if not is_square or len({*dict(pair[0].sizes).values()}) < 2)
    for case, small in islice(cases, MOST_CASES):
        hunts.append((case, hunt := _hunt(claim, case, unquantified(small))))
        if found := hunt.run(QUICK):
            return found
    hunts.sort(key=lambda pair: not any(size > 1 for _, size in pair[0].sizes))
    return next(filter(None, (hunt.run(DEEP) for _, hunt in hunts[:MOST_DEEP_HUNTS])), None)


def _hunt(claim: Claim, case: Case, small: Claim) -> Hunt[Refutation]:
    """What is said of all real numbers is met at a few, and then proved of the point that is found."""
    looser = small._replace(given=terms.conjuncts(*map(_at_a_few, small.given)))
    certifier = Certifier(looser)

    def ask(needed: Claim) -> Proof | None:
        return attempt if isinstance(attempt := prove(needed, (), _EFFORT), Proof) else None

    def confirmed(sample: Sample, stage: int) -> Refutation | None:
        with suppress(RejectedError):
            found = certifier(sample, stage)
            return found and refute(claim, found[0]._replace(case=case), ask)
        return None

    return Hunt(looser, confirmed)


def _at_a_few(formula: Term) -> Term:
    if formula.op == "forall" and formula.variable.sort == terms.REAL:
        x, context = formula.variable, context_of(())
        kinks = (t.argument for t in subterms(formula.body, under_binders=False) if t.op == "abs" and x in t.free)
        places = [terms.ZERO, terms.ONE, *filter(None, (root_of(context, context.poly(kink), x) for kink in kinks))]
        instances = [_at_a_few(terms.body_at(formula, place)) for place in places]
        return terms.all_of(*([instance for instance in instances[2:] if instance.op == "=="] or instances))
    if formula.op == "<=" and formula.left.op == "abs" and not context_of(()).poly(formula.right):
        return terms.eq(formula.left.argument, 0)
    is_instance = terms.is_comparison(formula) and defined(formula) is TRUE and formula.op != "=="
    return context_of(()).formula(formula) if is_instance and formula.size > 30 else formula


def _cases(claim: Claim) -> Iterator[tuple[Case, Claim]]:
    parts = list(subterms(claim.shows, *claim.given))
    dimensions = sorted({str(side) for t in parts if terms.is_array(t) for side in t.sort.parts} - {SINGLE})
    choices = [[int(name)] if name.isdigit() else [1, 2] for name in dimensions]
    shapes = [
        *sorted(islice(product(*choices), 8), key=sum),
        tuple(max(3, own[0]) if own[1:] else own[0] for own in choices),
    ]
    tried = set[Case]()
    for length, shape in sorted(product((1, 2, 3), shapes), key=lambda pair: pair[0] + sum(pair[1])):
        sizes = tuple(zip(dimensions, shape, strict=True))
        with suppress(RejectedError, ArithmeticError):
            case = Case(sizes, _counts(written_out(claim, sizes), length))
            if case not in tried:
                tried.add(case)
                case = case._replace(functions=tuple(_functions(claim, case)))
                if not is_opaque(small := special_case(claim, case)):
                    yield case, small


def _counts(claim: Claim, length: int) -> tuple[tuple[Term, int], ...]:
    """For each integer, the value nearest to that length which the hypotheses on integers alone allow."""
    whole = terms.all_of(claim.shows, *claim.given)
    indices = {v for t in subterms(claim.shows) if t.op in ("entry", "call") for v in t.free}
    counts = sorted((v for v in terms.ordered(whole.free) if v.sort == INTEGER), key=indices.__contains__)
    plain = [h for h in claim.given if h.free <= set(counts) and not is_opaque(Claim((), h)) and not h.has_binder]
    chosen: dict[Term, int] = {}
    for count in counts:
        for value in sorted(range(7), key=lambda k: (abs(k - length), -k)):
            values = {v: terms.num(k) for v, k in {**chosen, count: value}.items()}
            if not context_of(tuple(terms.substitute(h, values) for h in plain)).absurd:
                chosen[count] = value
                break
    return tuple(chosen.items())


def _functions(claim: Claim, case: Case) -> Iterator[tuple[Term, Term]]:
    """A quadratic in its real arguments for each function that is left, and its slopes for a gradient."""
    small = special_case(claim, case)
    left = {t.data for t in subterms(small.shows, *small.given) if t.op == "call"}
    whole = written_out(claim, case.sizes)
    for use in {t.data: t for t in subterms(whole.shows, *whole.given) if t.data in left}.values():
        places = [terms.var(f"·{k}", INTEGER if terms.plainly_integer(a) else a.sort) for k, a in enumerate(use.args)]
        indices, xs = ([p for p in places if (p.sort == INTEGER) == is_whole] for is_whole in (True, False))
        found = _ENTRY.fullmatch(use.data.name)
        assert found
        name = found["name"].removeprefix(GRADIENT) if found["name"].startswith(GRADIENT) else use.data.name
        curve, *slopes = (terms.call(Symbol(f"{name}·{k}"), *indices) for k in range(len(xs) + 1))
        if use.sort == FORMULA:
            yield terms.call(use.data, *places), TRUE
        elif use.data.name.startswith(GRADIENT):
            k = int(found["row"] or 1) - 1
            yield terms.call(use.data, *places), 2 * curve * xs[k] + slopes[k]
        elif all(map(terms.is_number, places)):
            yield (
                terms.call(use.data, *places),
                terms.add(curve * x * x + b * x for x, b in zip(xs, slopes, strict=True)),
            )


def described(refuted: Refutation) -> Witness:
    """With the entries of each array put together again."""
    seen, case = witness(refuted.found, refuted.failing), Case(*refuted.found.case)
    values: dict[str, Term | dict[int, Term]] = {
        name: terms.num(size) for name, size in case.sizes if not name.isdigit()
    }
    values |= {count.data.name: terms.num(value) for count, value in case.counts}
    grids: dict[str, dict[int, dict[int, Term]]] = defaultdict(lambda: defaultdict(dict))
    for name, value in seen.values.items():
        found = _ENTRY.fullmatch(name)
        if not found or isinstance(value, dict) or "·" in name:
            values |= {} if "·" in name else {name: value}
            continue
        own = found["name"] + (f"[{found['place'][1:-1]}]" if found["place"] else "")
        if found["row"]:
            grids[own][int(found["row"])][int(found["column"] or 0)] = value
        else:
            values[own] = value
    values |= {name: terms.var(_as_text(grid)) for name, grid in sorted(grids.items())}
    values |= dict(_formulas(case.functions, dict(refuted.found.values)))
    links = terms.conjuncts(unquantified(refuted.claim).shows)
    if len(links) > 1:
        return seen._replace(values=values)
    # The sides of an order between matrices are not those of the minor that fails.
    sides = (seen.left, seen.right) if terms.is_comparison(links[0]) else (None, None)
    return Witness(values, links[0], *sides)


def _as_text(grid: dict[int, dict[int, Term]]) -> str:
    """An entry that the claim never uses may as well be 0."""
    width = max(column for row in grid.values() for column in row)
    rows = (
        [show(grid[r].get(c, terms.ZERO)) for c in range(min(width, 1), width + 1)] for r in range(1, max(grid) + 1)
    )
    return "[" + ", ".join(f"[{', '.join(row)}]" if width else row[0] for row in rows) + "]"


def _formulas(functions: Sequence[tuple[Term, Term]], values: dict[Term, Term]) -> Iterator[tuple[str, Term]]:
    for head, body in (pair for pair in functions if not pair[0].data.name.startswith(GRADIENT)):
        indices = [p for p in head.args if p.sort == INTEGER]
        for at in product((1, 2, 3), repeat=len(indices)):
            known = {v.data.name: value for v, value in values.items()}
            names = {p: terms.var(f"x{k}") for k, p in enumerate((p for p in head.args if p not in indices), 1)}
            names |= {p: terms.num(k) for p, k in zip(indices, at, strict=True)}
            parts = {
                t: known.get(f"{t.data.name}({', '.join(map(str, at))})") for t in subterms(body) if t.op == "call"
            }
            if all(parts.values()) and (parts or not indices):
                formula = context_of(()).normal(terms.substitute(_replaced(body, parts), names))
                yield show(terms.substitute(head, names)), formula


def _replaced(term: Term, parts: dict[Term, Term | None]) -> Term:
    return parts.get(term) or terms.rebuilt(term, (_replaced(argument, parts) for argument in term.args))
