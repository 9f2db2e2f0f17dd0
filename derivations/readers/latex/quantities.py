"""Opaque quantities: probabilities, expectations, norms. Two are the same number if they are written the same."""

from __future__ import annotations

import re
from collections.abc import Mapping

from derivations.kernel import terms
from derivations.kernel.terms import Symbol, Term
from derivations.readers.latex.symbols import Quantity, Symbols, spelt
from derivations.readers.math.notation import typed
from derivations.readers.tex.tokens import Tokens, closing, split

OPERATORS = {
    **dict.fromkeys(("bbP", "bfP", "Prob", "Pr", "P", "bb1", "bf1", "bbI"), Quantity(0, 1)),
    **dict.fromkeys(("bbE", "bfE", "E", "Cov", "cov"), Quantity()),
    **dict.fromkeys(("Var", "var", "bbV", "KL", "kl", "TV"), Quantity(0)),
}
INDEX = "•"


def opaque_quantity(tokens: Tokens, known: Quantity, symbols: Symbols, bound: Mapping[str, Term]) -> Term:
    """A function of the indices that the text mentions, so that a hypothesis on every `E[X_i]` applies to `E[X_t]`."""
    indices: dict[str, Term] = {}
    for position, token in enumerate(tokens):
        name = spelt(token.text)
        is_subscript = position > 1 and typed(tokens[position - 2 : position]) == "_{"
        if name in bound or (is_subscript and name in tuple("ijkst")):
            indices.setdefault(token.text, bound.get(name, terms.var(name)))
    marks = {text: INDEX * count for count, text in enumerate(indices, 1)}
    text = typed([token.respelt(marks.get(token.text, token.text)) for token in tokens])
    text = re.sub(r"(?<=[a-zA-Z])(?=\\mathbb)", " ", text)
    text = re.sub(r"\\mathbb\{(\w)\}", r"\1", text)
    symbols.quantities[text] = known
    return terms.call(Symbol(text, opaque=True), *indices.values()) if indices else terms.var(text, opaque=True)


def is_nonnegative(tokens: Tokens) -> bool:
    """Whether the text is plainly one square, exponential, norm or absolute value."""
    tokens = split(tokens, r"\mid".__eq__)[0][0]
    if not tokens:
        return False
    end = closing(tokens, 0) if tokens[0].text in (r"\lvert", r"\lVert", "(") else 0
    scripts = typed(tokens[end + 1 :])
    if re.fullmatch(r"(_\w|_\{[^{}]*\})?\^2", scripts):
        return True
    if tokens[0].text in (r"\lvert", r"\lVert"):
        return bool(re.fullmatch(r"([_^]\w)*", scripts))
    start = {("e", "^"): 2, (r"\mathrm{e}", "^"): 2, (r"\exp", "("): 1}.get((tokens[0].text, typed(tokens[1:2])))
    return bool(start and closing(tokens, start) == len(tokens) - 1)


def facts_about(term: Term, symbols: Symbols) -> list[Term]:
    """The ranges of the opaque quantities in a term."""
    found = []
    for part in terms.subterms(term):
        if part.op in ("var", "call") and (known := symbols.quantities.get(part.data.name)):
            loose = [v for v in terms.ordered(part.free) if v not in term.free]
            for fact in (
                *([part >= known.low] if known.low is not None else ()),
                *([part <= known.high] if known.high else ()),
            ):
                for variable in loose:
                    fact = terms.forall(variable, fact)
                found.append(fact)
    return found
