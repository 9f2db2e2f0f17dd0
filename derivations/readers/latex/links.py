"""One link of a displayed chain as a step, in each of its readings."""

from __future__ import annotations

from dataclasses import replace

from derivations.kernel import terms
from derivations.kernel.terms import Term
from derivations.readers.latex.choices import Choices, readings
from derivations.readers.latex.conditions import mentioned
from derivations.readers.latex.formulas import Grammar
from derivations.readers.latex.prose import Prose
from derivations.readers.latex.scopes import Earlier
from derivations.readers.latex.steps import Assembler, DisplayedStep
from derivations.readers.math.notation import COMPARISONS, DEFINES, typed
from derivations.readers.prose.hedges import Hedge
from derivations.readers.tex.displays import Chain, Link, Part
from derivations.readers.tex.outline import Directive, Formula
from derivations.readers.tex.tokens import UnreadError, source_of


def add_step(
    steps: list[DisplayedStep], link: Link, chain: Chain, part: Part, formula: Formula, prose: Prose, hedge: Hedge
) -> None:
    scope = prose.scope
    marks = [mark for line, mark in part.marks if isinstance(mark, Directive) and line == link.sign.line]
    orders = {order.word: source_of(order.tokens) for order in (*formula.orders, *marks)}
    if "skip" in orders:
        return
    step = DisplayedStep(
        link.sign,
        f"{typed(link.left)} {link.sign.text} {typed(link.right)}",
        formula.start,
        scope.title,
        _equation(link, chain, part) or formula.number,
        citation=orders.get("cite"),
    )

    def read(choices: Choices) -> Term:
        grammar = Grammar(scope.symbols, choices)
        shows = _relation(grammar, link)
        if not chain.arrow:
            return shows
        premise = part.premise(chain)
        if not premise or not premise.links or chain.arrow not in (r"\implies", r"\iff"):
            raise UnreadError(f"it is unclear what `{chain.arrow}` joins")
        given = terms.all_of(*(_relation(grammar, other) for other in premise.links))
        back = [terms.implies(shows, given)] if chain.arrow == r"\iff" and len(chain.links) == 1 else []
        return terms.all_of(terms.implies(given, shows), *back)

    try:
        if chain.fault:
            raise chain.fault
        found = readings(read)
    except UnreadError as error:
        steps.append(replace(step, problem=str(error)))
    else:
        assembler = Assembler(scope)
        built = [assembler.reading(shows, hedge) for shows in found.values]
        if len(built) == 1:
            scope.earlier.append(Earlier(len(steps), found.values[0], built[0][1], prose.moment.part))
        steps.append(replace(step, readings=tuple(r for r, _ in built), problem=found.question, remarks=found.remarks))
    scope.seen.update(mentioned(Grammar(scope.symbols, Choices()), [*link.left, *link.right]))


def _relation(grammar: Grammar, link: Link) -> Term:
    sign = "=" if link.sign.text == DEFINES else link.sign.text
    if sign not in COMPARISONS:
        raise UnreadError(f"`{sign}` is no comparison of numbers")
    return grammar.comparison(sign, link.left, link.right)


def _equation(link: Link, chain: Chain, part: Part) -> str | None:
    """The tag or label on the rows of this link, or the display's only one."""
    names = [(line, mark) for line, mark in part.marks if isinstance(mark, str)]
    signs = [other.sign.line for each in part.chains for other in each.links]
    end = min((line for line in signs if line > link.sign.line), default=link.sign.line + 1000)
    start = min([link.sign.line, *(token.line for token in link.left if link is chain.links[0])])
    own = [name for line, name in names if start <= line < end or (line == 0 and link.sign.line == signs[0])]
    return own[-1] if own else names[0][1] if len(names) == 1 and names[0][0] == 0 else None
