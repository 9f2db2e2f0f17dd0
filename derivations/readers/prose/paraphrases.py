"""Definitions and conditions that are given in words, rewritten as the formulas that they stand for."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from derivations.readers.math.names import spelling
from derivations.readers.math.tree import DOTS, Kind, Node, items
from derivations.readers.prose.clauses import head, listing
from derivations.readers.prose.hypotheses import Record
from derivations.readers.prose.lexicon import PREPOSITIONS
from derivations.readers.prose.phrases import phrases
from derivations.readers.tex.outline import DISPLAYED, INLINE, Formula, Sentence
from derivations.readers.tex.tokens import UnreadError, source_of, tokenise

_VALUE = "[the] [quantity/ratio/number/value/expression/term/constant/factor/sum] §"
_NAME_FIRST = phrases(f"""
    write/writing/use/using § for {_VALUE} | denote/denoting by § {_VALUE} | use/using § to denote/abbreviate {_VALUE}
    | let/where/and/here § denote/denotes/abbreviate/abbreviates/equal/equals {_VALUE}
    | let/where/and/here § stand/stands for {_VALUE} | let/where/and/here § be/is short/shorthand for {_VALUE}
    | let § be/denote the _ [_] §
    | set/setting/take/taking/choose/choosing/pick/put § [equal] to [be] {_VALUE}""")
_NAME_LAST = phrases(f"denote/denoting/abbreviate/abbreviating {_VALUE} by/as/to §")
_RELATES = phrases(f"the [_] {'/'.join(sorted(PREPOSITIONS))}/with/for/above/below/*ing §")  # as in "the mean of X"
_ENDS_CLAUSE = re.compile(r" ?($|[,.;:¶]|(and|so|throughout|below|in)\b)")
_SUMS_TO = phrases("[,] [and/that/which] sum/summing/add/adding [up] to one/1/§")
_DISTRIBUTION = phrases("§ be a probability vector/distribution | § be a probability mass function")
_POSITIVE = phrases("with [strictly] positive entries/coordinates/masses | with/of full support")


def in_formulas(sentence: Sentence, record: Record) -> Sentence:
    with suppress(UnreadError):
        for rewrite in (_definitions, _distribution, _total):
            sentence = rewrite(sentence, record)
    return sentence


def _definitions(sentence: Sentence, record: Record) -> Sentence:
    """ "Write q for 1 - p" as "let q := 1 - p"."""
    for wording, order in ((_NAME_FIRST, 1), (_NAME_LAST, -1)):
        for words in reversed(list(wording.finditer(sentence.text))):
            name, value = _formulas_in(sentence, *words.span())[::order]
            is_term = record.read_inline(value.tokens).kind not in (Kind.RELATION, Kind.LIST)
            is_term = is_term and not _RELATES.search(words[0])
            if is_term and head(record.read_inline(name.tokens)) and _ENDS_CLAUSE.match(sentence.text, words.end()):
                defined = name._replace(tokens=[*name.tokens, name.start.respelt(r"\coloneqq"), *value.tokens])
                cue = "where" if words[0].lower().startswith("where") else "let"
                sentence = _spliced(sentence, *words.span(), f"{cue} {INLINE} ", [defined])
    return sentence


def _distribution(sentence: Sentence, record: Record) -> Sentence:
    r""" "Let (p_1, \dots, p_n) be a probability vector" as its signs and its sum."""
    if not (words := _DISTRIBUTION.search(sentence.text)):
        return sentence
    (formula,) = _formulas_in(sentence, *words.span())
    if not (listed := listing(record.read_inline(formula.tokens))):
        return sentence
    positive = _POSITIVE.match(sentence.text, words.end())
    end = (positive or words).end()
    if not re.match(r" ?($|[,.;]|and\b)", sentence.text[end:]):
        return sentence
    stem, last = _spelt(listed)
    signs = _typed(formula, rf"{stem}_1, \dots, {stem}_{last} {'>' if positive else '>='} 0")
    return _spliced(sentence, words.start(), end, f"{INLINE} with {INLINE} ", [signs, _sum(formula, listed, "1")])


def _total(sentence: Sentence, record: Record) -> Sentence:
    """ "Summing to one", after the sentence's only list."""
    if not (words := _SUMS_TO.search(sentence.text)) or not _ENDS_CLAUSE.match(sentence.text, words.end()):
        return sentence
    before = [formula for formula in _formulas_in(sentence, 0, words.start()) if not formula.is_displayed]
    lists = [(f, listed) for f in before if (listed := listing(record.read_inline(f.tokens)))]
    is_alone = (
        len(lists) == 1 and lists[0][0] is before[-1] and items(record.read_inline(before[-1].tokens)).count(DOTS) <= 1
    )
    if not is_alone or re.search(r"\b(whose|squares?|not|reciprocals?)\b", sentence.text[: words.start()]):
        return sentence
    total = next((source_of(formula.tokens) for formula in _formulas_in(sentence, *words.span())), "1")
    return _spliced(sentence, *words.span(), f" with {INLINE} ", [_sum(*lists[0], total)])


def _spelt(listed: tuple[Node, Node]) -> tuple[str, str]:
    return spelling(listed[0].text), spelling(listed[1].text)


def _sum(at: Formula, listed: tuple[Node, Node], total: str) -> Formula:
    stem, last = _spelt(listed)
    index = "j" if last == "i" else "i"
    return _typed(at, rf"\sum_{{{index}=1}}^{last} {stem}_{index} = {total}")


def _typed(at: Formula, source: str) -> Formula:
    return Formula([at.start.respelt(token.text) for token in tokenise(source)], at.start)


def _count(text: str) -> int:
    return text.count(INLINE) + text.count(DISPLAYED)


def _formulas_in(sentence: Sentence, start: int, end: int) -> list[Formula]:
    return sentence.formulas[_count(sentence.text[:start]) : _count(sentence.text[:end])]


def _spliced(sentence: Sentence, start: int, end: int, words: str, formulas: list[Formula]) -> Sentence:
    before, after = sentence.text[:start], sentence.text[end:]
    text = re.sub(r" +([ ,.;:])", r"\1", before + words + after)
    rest = sentence.formulas[_count(sentence.text[:end]) :]
    return replace(sentence, text=text, formulas=[*sentence.formulas[: _count(before)], *formulas, *rest])
