"""One formula in the prose, with the words beside it: a definition, a hypothesis, a doubt, or just a name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from derivations.kernel import terms
from derivations.readers.latex.conditions import Clause, as_definition, clauses, head, is_range, listing, subject
from derivations.readers.latex.definitions import define, forget_function, is_definition
from derivations.readers.latex.prose import Prose
from derivations.readers.latex.scopes import index_keys
from derivations.readers.latex.symbols import Introduction, label, whole_name
from derivations.readers.math.notation import COMPARISONS, DEFINES, GREEK, RELATIONS, is_letter, plain, typed
from derivations.readers.prose import wording
from derivations.readers.prose.descriptions import Beside, Description, describe, has_a_noun, is_counted
from derivations.readers.prose.roles import Place, Role, is_negated
from derivations.readers.tex.outline import BARE_RANGE, DISPLAYED, INLINE, Formula
from derivations.readers.tex.tokens import Token, Tokens, UnreadError, commas, split, tokenise

_NO_WORDS = Beside()
_JOINS_A_LIST = re.compile(r"\s*(,|,? ?and)\s*")


def read_inline(prose: Prose, formulas: Sequence[Formula], places: Sequence[Place], number: int) -> None:
    """The formula of that number in its sentence."""
    try:
        tokens, beside = plain(formulas[number].tokens), _beside(formulas, places, number)
        for clause in clauses(tokens):
            read_clause(prose, clause, places[number], beside)
        _count(prose, tokens, places[number])
        if number and wording.AMONG.fullmatch(places[number].before.lstrip()):
            _among(prose, plain(formulas[number - 1].tokens), tokens, places[number])
    except UnreadError as error:
        if places[number].role is not Role.CLAIM:
            for token in formulas[number].tokens:
                prose.scope.describe(label([token]), f"a formula on line {token.line} was not read ({error})")


def _count(prose: Prose, tokens: Tokens, place: Place) -> None:
    r"""A list of plain numbers `a_1, \dots, a_n` introduces its length too."""
    if not (listed := listing(tokens)):
        return
    entries, length = listed[0].lstrip("\\") + "_", listed[1]
    prose.symbols.lengths[entries] = length
    if entries in prose.introduced and entries not in prose.symbols.described and not prose.scope.is_known(length):
        prose.introduce([length], "integer")
        prose.assume(Clause(([Token(length)], [Token("1")]), (r"\ge",)), place, [length])


def _among(prose: Prose, part: Tokens, whole: Tokens, place: Place) -> None:
    """After "k out of n", the first may be meant to be the smaller."""
    keys = [key for tokens in (part, whole) for clause in clauses(tokens) for key in prose.own(clause)]
    if len(keys) == 2 and not any(key.endswith("_") for key in keys):
        prose.scope.facts.append(prose.doubtful(terms.var(keys[0]) <= terms.var(keys[1]), place, keys, prose.life))


def _beside(formulas: Sequence[Formula], places: Sequence[Place], number: int) -> Beside:
    """A list shares the words after it, and a plural noun before it."""
    first = last = number
    while first and _JOINS_A_LIST.fullmatch(places[first].before) and not formulas[first - 1].is_displayed:
        first -= 1
    while (
        last + 1 < len(places) and _JOINS_A_LIST.fullmatch(places[last].after) and not formulas[last + 1].is_displayed
    ):
        last += 1
    after, following = places[last].after, list[Tokens]()
    for formula, place in zip(formulas[last + 1 : last + 5], places[last + 1 :], strict=False):
        if formula.is_displayed:
            after += DISPLAYED
            break
        after += INLINE + place.after
        following.append(_plain(formula))
    own = _plain(formulas[number])
    shares_noun = re.search(r"([a-z]s|positive|negative|real) *$", places[first].before) and _is_alike(
        own, _plain(formulas[first]), "noun"
    )
    before = places[first].before if first == number or shares_noun else ""
    is_alike = number == last or _is_alike(own, _plain(formulas[last]), after)
    return Beside(before, after, following, number == last, is_alike)


def _plain(formula: Formula) -> Tokens:
    with suppress(UnreadError):
        return plain(formula.tokens)
    return ()


def _is_alike(own: Tokens, other: Tokens, words: str) -> bool:
    r"""Whether the words beside `other` are meant for `own` too. Not so in "let $\eta > 0$ and $m, n$ be integers"."""
    has_range, other_has_range = (any(token.text in RELATIONS for token in side) for side in (own, other))
    is_greek, other_is_greek = (any(token.text in GREEK - {r"\ell"} for token in side) for side in (own, other))
    if has_range and (not other_has_range or len(commas(other)) > 1):
        return False
    return other_is_greek or not is_greek or not re.search("integer|natural|noun", words)


def read_clause(prose: Prose, clause: Clause, place: Place, beside: Beside = _NO_WORDS) -> None:
    clause, scope, as_written = as_definition(clause), prose.scope, place
    keys = prose.subjects(clause)
    is_new = any(map(scope.is_new, keys))
    if clause.signs and not is_new and _is_in_passing(clause, place, prose.text):
        return
    if clause.signs == ("=",) and (role := _role_of_value(prose, clause, place, is_new)):
        place = place._replace(role=role, is_shaky=False)
    if is_definition(prose, clause, place.role):
        define(prose, clause, place)
    else:
        _quantify(prose, clause, place)
        if clause.signs:
            place = place._replace(role=_role_of_relation(prose, clause, place, is_new))
            scope.has_claimed |= place.role is Role.CLAIM
            if _may_restrict(prose, clause, place.role):
                prose.assume(clause, place, prose.own(clause))
        is_a_case = clause.signs and wording.THE_CASE.search(place.before)  # "the case n = 1 is clear"
        if keys and not is_a_case and (not clause.signs or place.role.assumes or is_new):
            said = describe(beside, place, prose.text, is_new, bool(clause.signs))
            _declare(prose, clause, place, said)
            _remember(prose, clause, as_written, said.words)
            prose.named.update(() if clause.signs else keys)
        elif not clause.signs and (call := head(clause.sides[0])):
            prose.symbols.functions |= {prose.grammar.key(call.name)} - scope.declared - prose.symbols.numbers
        elif not clause.signs:
            _read_term(prose, clause, place)
    scope.seen.update(prose.names(clause))


def _role_of_value(prose: Prose, clause: Clause, place: Place, is_new: bool) -> Role | None:
    """That of an equation which says where something happens. "It peaks at x = 1" does not fix `x` for good."""
    is_located = wording.LOCATES.search(place.before) or (_is_figure(clause) and place.before.lower().endswith("at "))
    is_chosen = not place.role.assumes and _is_chosen(prose, clause, place)
    if (is_located or is_chosen) and place.is_trailing and not is_new:
        return Role.REASON
    if is_chosen:
        return Role.CHOICE if is_new or DISPLAYED in prose.text else Role.LOCAL
    return Role.LOCAL if is_located and not is_new else None


def _is_chosen(prose: Prose, clause: Clause, place: Place) -> bool:
    """Whether an equation gives a free parameter its value: "this is maximised by λ = t/v"."""
    name = whole_name(clause.sides[0])
    if clause.signs != ("=",) or not name or name.exponent or _is_figure(clause) or is_negated(prose.text):
        return False
    key = prose.grammar.key(name)
    is_free = not (prose.scope.is_defined(key) or key.endswith("_") or key in prose.names(Clause(clause.sides[1:])))
    return is_free and bool(wording.OPTIMUM.search(prose.text) or wording.INSERTS.search(place.before))


def _is_figure(clause: Clause) -> bool:
    return clause.signs == ("=",) and not any(is_letter(token.text) for token in clause.sides[1])


def _is_in_passing(clause: Clause, place: Place, sentence: str) -> bool:
    """Whether a value only shows where two sides meet, or what is typical, so that no display is about it."""
    if wording.EQUALITY_CASE.search(place.before):
        return True
    is_typical = wording.TYPICAL.search(place.before) and DISPLAYED not in sentence
    meets = wording.MEET.search(place.before) or wording.MEET.match(place.after.lstrip(" ,"))
    return _is_figure(clause) and bool(is_typical or meets)


def _read_term(prose: Prose, clause: Clause, place: Place) -> None:
    """An interval is probably not empty. A supposition about a term, "n/2 is an integer", restricts its names."""
    (term,) = clause.sides
    ends = commas(term[1:-1]) if typed(term[:1]) + typed(term[-1:]) == "[]" else []
    if len(ends) == 2 and all(map(whole_name, ends)):
        prose.assume(Clause(tuple(ends), (r"\le",)), place._replace(role=Role.REASON), [])
    elif place.role.assumes and (len(split(term, r"\mid".__eq__)[0]) == 2 or wording.IS_WHOLE.match(place.after)):
        for key in prose.names(clause):
            prose.scope.describe(key, f"the condition on `{clause.text}` was not read")


def _quantify(prose: Prose, clause: Clause, place: Place) -> None:
    """A name after "for all" is quantified, and so is an index that gets its range after it was used."""
    indices = {key for fact in prose.facts for key in index_keys(fact.formula)}
    is_count = is_counted(place) or place.before.endswith("of ")  # "each of n > 1 samples"
    if (place.is_universal and not is_count) or (is_range(clause) and indices.intersection(prose.own(clause))):
        prose.quantified |= dict.fromkeys(prose.own(clause), place)


def _role_of_relation(prose: Prose, clause: Clause, place: Place, is_new: bool) -> Role:
    """Where the cues leave it open, the first range of a name is a hypothesis, and anything else is none."""
    role, follows_comma = place.role, place.before.strip() == ","
    is_last = follows_comma and not place.after.strip(" .")
    if _is_afterthought(prose, clause, place, is_new):
        return role if role.assumes else Role.LET
    if role.assumes and place.is_shaky and (not is_range(clause) or (is_last and place.within is not Role.CLAIM)):
        introduces = is_new and not is_last and clause.signs != ("=",)
        return role if introduces else Role.CLAIM if follows_comma else Role.UNKNOWN
    if role.assumes and not is_new and _is_no_supposition(prose, clause, place):
        return Role.UNKNOWN
    is_bound = is_new and whole_name(clause.sides[0]) and set(clause.signs) <= COMPARISONS.keys() - {"="}
    if role is Role.UNKNOWN and is_bound and (is_counted(place) or has_a_noun(place)):  # "after T > 1/ε rounds"
        return role if is_negated(prose.text) else Role.LET
    if role.assumes or not (is_new and is_range(clause)):
        return role
    if role is Role.UNKNOWN:
        return role if wording.HEDGES.search(prose.text) else Role.LET
    if is_negated(prose.text):
        return role
    if has_a_noun(place):
        return Role.LET
    if role is Role.REASON and wording.BECAUSE.search(place.before) and prose.scope.seen.isdisjoint(prose.own(clause)):
        for key in prose.own(clause):
            prose.scope.describe(key, "its range is only recalled, so more may be known of it")
        return Role.LET
    return role


def _is_afterthought(prose: Prose, clause: Clause, place: Place, is_new: bool) -> bool:
    r"""Whether it says what a name of this sentence ranges over: "a step η such that ηL < 1", "L times, L ∈ ℕ"."""
    if is_negated(prose.text) or not any(map(prose.scope.is_new, prose.named.intersection(prose.names(clause)))):
        return False
    if wording.SUCH_THAT.fullmatch(place.before.strip()):
        return True
    return is_new and clause.signs == (r"\in",) and bool(re.fullmatch(r" [a-z]+s, ", place.before))


def _is_no_supposition(prose: Prose, clause: Clause, place: Place) -> bool:
    """Whether a relation on known names is a remark, though it stands in a clause that supposes."""
    if place.role is Role.LOCAL:
        is_range_of_a_rule = place.within is Role.REASON and re.fullmatch(r" for (all |any |every )?", place.before)
        if is_range_of_a_rule or wording.RATES.search(place.before):
            return True
        if wording.ends_its_clause(place.before, place.after):
            return True
    if any(fact.defines in prose.subjects(clause) for fact in prose.facts):  # "taking y = 2x makes y > x"
        return bool(place.before.strip(" ,")) and not wording.STILL_SUPPOSES.search(place.before)
    left, right = ({*prose.names(Clause(sides))} for sides in (clause.sides[:1], clause.sides[1:]))
    is_rule = any(not key.endswith("_") for key in left & right)  # "plugging in 1 + x <= e^x"
    return place.role is Role.CHOICE and is_rule and not wording.RESTRICTS.search(place.before)


def _may_restrict(prose: Prose, clause: Clause, role: Role) -> bool:
    """A claim or a reason is a doubt if it gives the range or the value of a name, or if a display may rest on it."""
    if role not in (Role.CLAIM, Role.REASON) or is_range(clause):
        return True
    if prose.subjects(clause) and (role is Role.REASON or clause.signs == ("=",)):
        return True
    return DISPLAYED in prose.text and all(map(prose.scope.is_known, prose.names(clause)))


def _declare(prose: Prose, clause: Clause, place: Place, said: Description) -> None:
    """Apply the words around a name: "a positive integer", "the variance"."""
    scope, symbols, keys = prose.scope, prose.symbols, prose.own(clause)
    for side in clause.sides:
        if not (name := subject(side)) or (key := prose.grammar.key(name)) not in keys:
            continue
        if place.role is Role.LET and (said.kind or said.meaning) and not wording.SAME_NAME.search(prose.text):
            forget_function(symbols, key)
        if said.kind == "function":
            symbols.functions.add(key)
        elif said.kind and not scope.is_known(key):
            symbols.objects[key] = said.kind
        if said.is_fraction and key.endswith("_") and "probabilities" in prose.text:
            scope.describe(key, "probabilities may have to sum to one")
        if said.meaning:
            scope.describe(key, f"the text says “{said.meaning}” of `{typed(side)}`")
            symbols.numbers |= {key} if said.is_numeric else set()
        elif not clause.signs and key in ("e", "pi") and "base" not in prose.text:
            scope.describe(key, "it is mentioned on its own")
        elif said.is_any_number and place.role.assumes:
            _free(prose, key, place, has_range=bool(clause.signs))
        for sign, bound in said.recalled:
            prose.assume(Clause((side, bound), (sign,)), place._replace(role=Role.REASON), [key])
        if not said.kind and whole_name(side) and not name.exponent:
            _apply(prose, key, side, place if place.role.assumes else place._replace(role=Role.LET), said)


def _remember(prose: Prose, clause: Clause, place: Place, words: frozenset[str]) -> None:
    """Note how the names of this sentence came in. A second mention in it keeps the words of the first."""
    is_bare = not place.role.assumes and place.before.strip(" ,(") in ("", "and")
    is_vague = prose.text.startswith(BARE_RANGE + INLINE) or wording.FOR_A.search(place.before)
    is_afterword = is_bare or is_vague or place.role is Role.CHOICE
    is_quantified = place.within.assumes or not is_afterword
    for key in prose.own(clause):
        if key in prose.noted or key in prose.introduced or not prose.scope.is_known(key):
            first = prose.symbols.introductions.get(key) if key in prose.noted else None
            prose.symbols.introductions[key] = Introduction(words | first.words if first else words, is_quantified)
            prose.noted.add(key)


def _free(prose: Prose, key: str, place: Place, has_range: bool) -> None:
    """After "let x be a real number", whatever `x` stood for is forgotten."""
    is_old = prose.scope.is_known(key) and key not in prose.introduced
    if is_old and not has_range and place.role is not Role.LOCAL and not wording.SUPPOSES.search(prose.text):
        is_old = not prose.restart(key, (), place)
    if not is_old and "was not read" not in prose.symbols.described.get(key, ""):
        prose.symbols.described.pop(key, None)
    prose.symbols.objects.pop(key, None)


def _apply(prose: Prose, key: str, side: Tokens, place: Place, said: Description) -> None:
    if said.number:
        prose.introduce([key], said.number)
    if said.number == "real":
        prose.symbols.integers.discard(key)
    for sign, bound in said.bounds:
        prose.assume(Clause((side, bound), (sign,)), place, [key])
    if said.is_fraction:
        prose.assume(Clause((side, list(tokenise("[0,1]"))), (r"\in",)), place._replace(role=Role.REASON), [key])


def look_ahead(prose: Prose, formulas: Sequence[Formula], places: Sequence[Place]) -> None:
    """A condition in the sentence after a display may be meant for that display. After "Here", it is."""
    for number, (formula, place) in enumerate(zip(formulas, places, strict=True)):
        if formula.is_displayed:
            break
        if place.role is Role.CHOICE and wording.HERE.match(prose.text):
            read_inline(prose, formulas, places, number)
            continue
        with suppress(UnreadError):
            for clause in clauses(plain(formula.tokens)):
                if clause.signs and (place.role.assumes or is_range(clause)):
                    signs = tuple("=" if sign == DEFINES else sign for sign in clause.signs)
                    prose.assume(clause._replace(signs=signs), place._replace(role=Role.REASON), [])
