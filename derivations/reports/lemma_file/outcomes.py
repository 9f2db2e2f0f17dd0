"""A claim in which each random symbol is read at the nearest outcome, since a lemma file writes none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from derivations.kernel import terms
from derivations.kernel.terms import BINDERS, OUTCOME, Symbol, Term
from derivations.printing import entropy_of, show
from derivations.readers.chance import OMEGA


class _TangledError(Exception):
    """A symbol is read at the outcome of an outer average."""


def untangled(formulas: Sequence[Term]) -> list[Term]:
    """A symbol under another law becomes a random symbol of its own.

    If an average depends on the outcome around it, that outcome is fixed, and what is read there is not random.
    """
    laws = [t for t in terms.subterms(*formulas) if t.sort == OUTCOME and t.op == "call"]
    free = terms.all_of(*formulas).free
    outermost = [law for law in laws if law.args[0].op == "var" and law.free <= {*free, law.args[0], OMEGA}]
    formulas = [_under_each(formula, outermost) for formula in formulas]
    with suppress(_TangledError):
        return [_plain(formula, OMEGA, is_strict=True) for formula in formulas]
    return [_plain(formula, None, is_strict=False) for formula in (_under_each(f, [OMEGA]) for f in formulas)]


def _under_each(formula: Term, outcomes: Sequence[Term]) -> Term:
    """What is said of every outcome is said of these too."""
    if formula.op == "forall" and formula.variable.sort == OUTCOME:
        said = ((terms.body_at(formula, o), o.args[0] if o.args else None) for o in outcomes)
        return terms.all_of(formula, *(terms.forall(w, body) if w else body for body, w in said))
    if formula.op in ("forall", "implies"):
        return terms.rebuilt(formula, (formula.args[0], _under_each(formula.args[1], outcomes)))
    return terms.all_of(*(_under_each(part, outcomes) for part in formula.args)) if formula.op == "and" else formula


def _plain(term: Term, w: Term | None, is_strict: bool) -> Term:
    """With no outcome `w`, the free one is fixed."""
    if not term.args or entropy_of(term):
        return term
    if term.op == "converges":
        return terms.make("finite", _plain(term.argument, w, is_strict))
    if term.op == "call" and any(arg.sort == OUTCOME for arg in term.args):
        name, args, is_random = _call(term, w, is_strict)
        symbol = term.data._replace(name=name)
        return terms.call(symbol, *args, *[w or OMEGA] * is_random) if args or is_random else Term("var", (), symbol)
    if term.op not in BINDERS or term.variable.sort != OUTCOME:
        term = _with_its_own_name(term) if term.op in BINDERS else term
        return terms.rebuilt(term, (_plain(arg, w, is_strict) for arg in term.args))
    try:
        if term.op == "conditional" and term.args[3] is not (w or OMEGA):
            raise _TangledError
        rest = (_plain(arg, w, is_strict) for arg in term.args[2:])
        return terms.rebuilt(term, (term.variable, _plain(term.body, term.variable, is_strict), *rest))
    except _TangledError:
        if is_strict or any(v.sort == OUTCOME and v is not OMEGA for v in term.free):
            raise
        return unknown(term, w)


def _with_its_own_name(binder: Term) -> Term:
    """SymPy tells variables apart by their names, and lets no limit tend to its own variable."""
    old, scope = binder.variable, BINDERS[binder.op]
    around = binder.free if binder.op in terms.LIMITS else terms.variables(binder.body) - {old}
    if all(variable.data.name != old.data.name for variable in around):
        return binder
    renamed = {old: terms.fresh(old, *binder.args)}
    return terms.rebuilt(
        binder, (*(terms.substitute(arg, renamed) for arg in binder.args[:scope]), *binder.args[scope:])
    )


def _call(call: Term, w: Term | None, is_strict: bool) -> tuple[str, list[Term], bool]:
    """Its name with those of its laws, its other arguments, and whether it is random."""
    name, args, is_random = call.data.name, [], False
    for arg in call.args:
        if arg.sort != OUTCOME:
            args.append(_plain(arg, w, is_strict))
        elif arg.op == "call":
            law, more, varies = _call(arg, w, is_strict)
            name, args, is_random = f"{name} {law}", args + more, is_random or varies
        elif arg is w:
            is_random = True
        elif arg is OMEGA and not is_strict:
            name += " here"
        else:
            raise _TangledError
    return name, args, is_random


def unknown(term: Term, w: Term | None) -> Term:
    """A function of its variables that is named by its text, for what a lemma file cannot say."""
    symbol = Symbol(show(term), term.sort, opaque=True)
    free = terms.ordered(term.free)
    args = [*(v for v in free if v.sort != OUTCOME), *(v for v in free if v is w)]
    return terms.call(symbol, *args) if args else Term("var", (), symbol)
