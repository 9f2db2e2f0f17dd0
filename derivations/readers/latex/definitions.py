r"""Definitions of a number, a family `\eta_t` or a function `h(u)`, and when a plain `=` is one."""

from __future__ import annotations

from dataclasses import replace

from derivations.kernel import terms
from derivations.kernel.calculus import derivative
from derivations.kernel.terms import Term
from derivations.readers.latex.choices import readings
from derivations.readers.latex.conditions import Clause, Head, head, mentioned
from derivations.readers.latex.formulas import Grammar
from derivations.readers.latex.prose import Prose
from derivations.readers.latex.quantities import OPERATORS
from derivations.readers.latex.relevance import Relevance
from derivations.readers.latex.scopes import Life, keys_of
from derivations.readers.latex.symbols import Definition, Symbols, label, whole_name
from derivations.readers.math.notation import DEFINES, is_letter, typed
from derivations.readers.prose import wording
from derivations.readers.prose.roles import Place, Role
from derivations.readers.tex.tokens import UnreadError, commas

_SMOOTH = frozenset(("var", "add", "neg", "mul", "div", "pow", "exp", "log", "sin", "cos", "sinh", "cosh", "tanh"))
_OF_CHANCE = ("bbE", "bbP", "bfE", "bfP", "Var")
_DERIVED = ", and a prime is its derivative"
_LARGEST_DERIVED = 500


def is_definition(prose: Prose, clause: Clause, role: Role) -> bool:
    """A plain `=` defines after "let" or "set", or if its left side has never been mentioned."""
    left, sign = head(clause.sides[0]), "".join(clause.signs[:1])
    if not left or sign != "=":
        return sign == DEFINES or (sign == r"\equiv" and bool(left))
    scope, name, key = prose.scope, left.name, prose.grammar.key(left.name)
    is_value = left.parameters and (name.base in (*_OF_CHANCE, "E", "P") or scope.is_known(key))
    is_entry = prose.grammar.is_indexed(name) and not all(
        len(index) == 1 and is_letter(index[0].text) for index in commas(name.subscript)
    )
    is_restated = role is Role.LOCAL and (key in prose.symbols.definitions or scope.is_defined(key))
    if is_value or is_entry or is_restated or key in mentioned(prose.grammar, clause.sides[1]):
        return False
    return role in (Role.LET, Role.CHOICE) or not (
        key in (*scope.seen, *prose.symbols.fixed, "e", "pi") or key + "()" in prose.symbols.definitions
    )


def define(prose: Prose, clause: Clause, place: Place) -> None:
    symbols, left, equation = prose.symbols, head(clause.sides[0]), Clause(clause.sides[:2], ("=",))
    if not left:
        prose.assume(equation, place._replace(role=Role.LET), [])
        return
    if left.parameters and left.name.base in _OF_CHANCE:  # `Var(X) := v` says nothing of `Var(Y)`
        prose.assume(equation, place._replace(role=Role.LET), [])
        return
    parameters = _parameters(prose, left)
    key = left.name.base + "_" if parameters and not left.parameters else prose.grammar.key(left.name)
    entry = key + "()" * bool(left.parameters)
    try:
        body = readings(lambda choices: Grammar(symbols, choices, parameters).term(clause.sides[1])).only()
    except UnreadError as error:
        _release(prose, key)
        symbols.definitions.pop(entry, None)
        forget_function(symbols, key)
        prose.scope.describe(key, f"its definition `{clause.text[:80]}` was not read ({error})")
        if left.parameters:
            symbols.functions.add(key)
        elif typed(clause.sides[1]).startswith(r"\{"):
            symbols.objects[key] = "a set"
        return
    new = [*keys_of(body) - prose.scope.seen]
    if key in keys_of(body):
        prose.assume(equation, place._replace(role=Role.LET), [key])
    elif key in prose.scope.declared and len(new) == 1 and wording.SUBSTITUTES.search(place.before):
        prose.assume(equation, place._replace(role=Role.LET), new)  # "write p = 1/2 + γ" introduces γ
    elif parameters:
        body = _in_terms_of(prose, set(parameters), body)
        if left.parameters and left.name.base in OPERATORS and not keys_of(body) >= parameters.keys():
            prose.assume(equation, place._replace(role=Role.LET), [])  # `KL(Q \| P) = K` is one value
            return
        definition = Definition(tuple(parameters.values()), body, Clause(equation.sides, (DEFINES,)).text)
        if left.parameters:
            forget_function(symbols, key)
        symbols.definitions[entry] = definition
        if len(left.parameters) == 1:
            _define_derivatives(prose, key, definition)
        symbols.numbers.discard(key)
        (symbols.functions if left.parameters else symbols.numbers).add(key)
        symbols.objects.pop(entry, None)
    else:
        _define_number(prose, clause, place, key, body)


def forget_function(symbols: Symbols, key: str) -> None:
    symbols.definitions.pop(key + "()", None)
    for entry in (key + "'()", key + "''()"):
        if entry in symbols.definitions and symbols.definitions[entry].text.endswith(_DERIVED):
            del symbols.definitions[entry]


def _in_terms_of(prose: Prose, parameters: set[str], body: Term) -> Term:
    """Write out each number that is defined by a parameter, as `q = 1 - p` is in `h(p) = p q`."""
    relevance = Relevance(prose.scope)
    for key, fact in reversed(relevance.definitions.items()):
        if key not in parameters and relevance.expanded({key}) & parameters:
            body = terms.substitute(body, {fact.formula.args[0]: fact.formula.args[1]})
    return body


def _define_derivatives(prose: Prose, key: str, definition: Definition) -> None:
    """`h'` and `h''` of a smooth formula, unless the text defines those names."""
    x, body = definition.parameters[-1], definition.body
    is_smooth = all(part.op in _SMOOTH for part in terms.subterms(body) if x in part.free)
    for name in (key + "'", key + "''"):
        if is_smooth and body.size < _LARGEST_DERIVED and name + "()" not in prose.symbols.definitions:
            body = derivative(body, x)
            prose.symbols.definitions[name + "()"] = Definition(definition.parameters, body, definition.text + _DERIVED)


def _define_number(prose: Prose, clause: Clause, place: Place, key: str, body: Term) -> None:
    """A value in figures, such as `n = 10`, is mostly an example, which ends with its paragraph."""
    scope, is_figure = prose.scope, not keys_of(body) and clause.signs[0] == "="
    if is_figure and scope.is_known(key) and not scope.is_statement:
        scope.withdraw([f for f in scope.facts if f.defines == key or (f.is_case and key in f.subjects)])
        example = terms.eq(prose.grammar.term(clause.sides[0]), body)
        scope.facts.append(prose.fact(example, place, [key], Life.PARAGRAPH, is_case=True))
        return
    is_integer = key in prose.symbols.integers and key in prose.introduced
    _release(prose, key)
    prose.introduce([key], "integer" if is_integer else "")
    life = Life.PARAGRAPH if is_figure and not place.role.assumes and scope.kind == "text" else Life.SCOPE
    fact = prose.fact(terms.eq(prose.grammar.term(clause.sides[0]), body), place, [key], life)
    scope.facts.append(replace(fact, defines=key, is_local=False))


def _parameters(prose: Prose, left: Head) -> dict[str, Term]:
    """The variables of a function or a family. `x_T` is one value, if `T` is a number that was fixed."""
    script = commas(left.name.subscript) if prose.grammar.is_indexed(left.name) else []
    script = [[token] for token in script[0]] if len(script) == 1 and len(script[0]) == 2 else script
    names = [label(part) for part in (*script, left.name.order) if part]
    if not left.parameters and any(name.isupper() and name in prose.scope.declared for name in names):
        return {}
    names += [prose.grammar.key(name) for part in left.parameters if (name := whole_name(part))]
    return {name: terms.var(name) for name in names}


def _release(prose: Prose, key: str) -> None:
    """What was assumed of a name while it was free is not assumed of the value that it is now given.

    It still holds if the same statement says both, and is a doubt if the same proof or section does.
    """
    if key.endswith("_"):
        return
    scope, now = prose.scope, prose.moment
    old = {f for f in scope.facts if key in keys_of(f.formula) and f.defines in ("", key) and f.moment != now}
    nearby = {fact for fact in old if not fact.defines and fact.moment.part == now.part}
    if scope.is_statement:
        scope.withdraw(old - nearby)
    else:
        doubted = {fact for fact in nearby if not fact.is_case}
        scope.withdraw(old - doubted, doubted)
    if any(fact.defines for fact in old):
        scope.forget_steps_on(key)
    prose.symbols.forget(key)
    scope.declared.discard(key)
