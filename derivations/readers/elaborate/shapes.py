"""The dimensions of the vectors and matrices in the formulas of one step, and those formulas as the kernel's terms.

Each symbol gets the most general shape that its uses allow, so `X` is not square unless it has to be. A symbol that no
operation on arrays reaches stays a real term. It is then only added or scaled, and what holds of it for all reals holds
in every dimension. Where shapes do not fit, an unknown function joins them, so that nothing false follows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.arrays import forms
from derivations.kernel.context import context_of
from derivations.kernel.sorts import SINGLE, matrix, sort_of
from derivations.kernel.terms import CALCULUS, ONE, REAL, TRUE, ZERO, Symbol, Term, is_array, make, num
from derivations.readers.elaborate import dimensions
from derivations.readers.elaborate.dimensions import NUMBER, Dimensions, Frame, Side
from derivations.readers.elaborate.marks import is_mark, meaning
from derivations.readers.elaborate.operators import OPERATIONS, Operation
from derivations.theory.readings import Meaning

_LINEAR = ("sum", "expect", "conditional", *CALCULUS)  # binders that act on each entry
_RESHAPED, _GENERIC = Symbol("reshaped", opaque=True), Symbol(forms.PROBE + "any", opaque=True)
_OF_A_SQUARE = {Operation.TRACE: "trace", Operation.DETERMINANT: "det"}
_OF_A_SQUARE |= {
    Operation.LARGEST_EIGENVALUE: "largest_eigenvalue",
    Operation.SMALLEST_EIGENVALUE: "smallest_eigenvalue",
}
_LABELS = {Operation.UNNAMED_NORM: ZERO, Operation.DUAL_NORM: ZERO, Operation.TWO_NORM: num(2), Operation.MAX_NORM: ONE}


class Draft(NamedTuple):
    """A term whose dimensions are still open. It is built once they are settled."""

    frame: Frame
    build: Callable[[], Term]


class Shapes:
    """`said` has what the text says of a symbol: `number`, `vector`, `matrix`, or only that it is an `array`."""

    def __init__(self, formulas: Iterable[Term], said: Mapping[Symbol, str], operations: dict[Symbol, Meaning]) -> None:
        self.said, self.operations, self.dimensions = said, operations, Dimensions()
        self.frames: dict[object, Frame] = {}
        self.demands: list[Iterable[tuple[Side, Side]]] = []
        self.operands: list[Frame] = []
        self.paired: list[Frame] = []  # stand in an inner product, so that their norm goes with that
        self.acting: list[Frame] = []  # multiply something from the left
        self.is_finite = any(kind != "number" for kind in said.values())  # its arrays are no functions
        self.is_settled = False
        self._done: dict[Term, Term] = {}
        formulas = sorted(formulas, key=lambda formula: not _is_about_arrays(formula))
        for formula in formulas if any(map(_is_about_arrays, formulas[:1])) else ():
            self.draft(formula, {})
        self._settle()
        self.is_settled = True

    def _settle(self) -> None:
        for demand in self.demands:
            self.dimensions.join(demand)
        heights = [frame.rows for frame in self.dimensions.arrays]
        for key, frame in self.frames.items() if not self.is_settled else ():
            if isinstance(key, Symbol) and self._may_be_a_vector(key) and frame.rows.root is not dimensions.ONE:
                self.dimensions.join([(frame.columns, dimensions.ONE)], keeping=heights)
        self.dimensions.settle(side for frame in self.operands for side in frame)
        self.demands, self.operands = [], []

    def _may_be_a_vector(self, symbol: Symbol) -> bool:
        is_small = symbol.name.removeprefix("bf")[:1].islower() and not symbol.name.startswith(("nabla^", "cal", "bb"))
        return self.said.get(symbol) == "vector" or (is_small and self.said.get(symbol) != "matrix")

    def symbol(self, symbol: Symbol) -> Symbol:
        sort = self.frames[symbol].sort if symbol in self.frames and symbol.sort == REAL else REAL
        return symbol if sort == REAL else symbol._replace(sort=sort, opaque=symbol.opaque or symbol in self.said)

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            is_plain = not self.dimensions.count and not _is_about_arrays(term)
            draft = None if is_plain else self.draft(term, {})
            self._settle()
            self._done[term] = draft.build() if draft else term
        return self._done[term]

    def same(self, first: Frame, second: Frame) -> None:
        self.demands.append(list(zip(first, second, strict=True)))

    def frame_of(self, key: object) -> Frame:
        """After the settling, a new symbol is a number."""
        is_number = self.is_settled and isinstance(key, Symbol)
        return self.frames.setdefault(key, NUMBER if is_number else Frame.unknown())

    def draft(self, term: Term, counters: Mapping[Term, Term], is_operand: bool = False) -> Draft:
        """`counters` are the variables of the sums and integrals around it, which are numbers whatever their names."""
        op, args = term.op, term.args

        def carried(part: Term) -> Draft:
            return self.draft(part, counters, is_operand)

        if is_mark(term):
            inside = carried(args[0])
            return Draft(inside.frame, lambda: _marked(term, inside.build()))
        if term is ZERO:
            return Draft(frame := Frame.unknown(), lambda: self.fitted(ZERO, frame.sort))
        if term.data in OPERATIONS:
            return self.operation(OPERATIONS[term.data], term, counters)
        if isinstance(term.data, Symbol) and term not in counters:
            return self.unknown(term, counters, is_operand)
        if op in ("mul", "div"):
            place = max((k for k, a in enumerate(args) if not _is_an_indicator(a)), default=0) if op == "mul" else 0
            parts = [carried(a) if k == place else self.number(a, counters) for k, a in enumerate(args)]
            return Draft(parts[place].frame, lambda: _multiple(op, _built(parts)))
        if op in ("add", "if", "==", "!=") and terms.is_number(args[-1]):
            tests, parts = [self.draft(a, counters) for a in args[: op == "if"]], [*map(carried, args[op == "if" :])]
            frame = self.common(parts)
            parts = [self.within(part, frame) for part in parts]
            return Draft(frame if op in ("add", "if") else NUMBER, lambda: _joined(op, _built(tests), _built(parts)))
        if op in terms.RELATIONS and terms.is_number(args[0]):
            self.common(sides := [self.draft(a, counters) for a in args])
            return Draft(NUMBER, lambda: self.compared(op, *_built(sides)))
        if op in _LINEAR:
            body = self.draft(term.body, {**counters, term.variable: term}, is_operand)
            ends = [self.number(a, counters) for a in args[2:]]
            return Draft(body.frame, lambda: _each_entry(term, body.build(), _built(ends)))
        return self.other(term, counters)

    def other(self, term: Term, counters: Mapping[Term, Term]) -> Draft:
        if not term.args:
            return Draft(NUMBER, lambda: term)
        if term.op == "product":
            counters = {**counters, term.variable: term}
        wanted = list((terms.SIGNATURES[term.op].takes or {}).values()) or [REAL] * len(term.args)
        pairs = zip(term.args, wanted, strict=True)
        parts = [(self.draft if sort.startswith("?") else self.number)(a, counters) for a, sort in pairs]
        return Draft(NUMBER, lambda: terms.rebuilt(term, _built(parts)))

    def common(self, parts: Sequence[Draft]) -> Frame:
        """That of the arrays among them. A number among those is spread over the entries."""
        frame = Frame.unknown()
        for part in sorted(parts, key=lambda part: part.frame is NUMBER):
            self.same(frame, part.frame)
        return frame

    def within(self, draft: Draft, frame: Frame) -> Draft:
        return Draft(frame, lambda: self.fitted(draft.build(), frame.sort))

    def number(self, term: Term, counters: Mapping[Term, Term]) -> Draft:
        draft = self.draft(term, counters)
        self.same(draft.frame, NUMBER)
        return Draft(NUMBER, lambda: self.fitted(built, REAL) if is_array(built := draft.build()) else built)

    def unknown(self, term: Term, counters: Mapping[Term, Term], is_operand: bool) -> Draft:
        """One of the author's functions has one domain. Any other operation may take and give any shapes."""
        symbol, parts = term.data, [self.draft(a, counters) for a in term.args]
        is_own = symbol not in self.operations or symbol.name.startswith("nabla")
        is_number = symbol.sort != REAL or self.said.get(symbol) == "number"
        frame = NUMBER if is_number else self.frame_of(symbol if is_own else meaning(term))
        places = [
            self.frame_of((symbol, len(parts), k)) if is_own and term.op == "call" else None for k in range(len(parts))
        ]
        for part, place in zip(parts, places, strict=True):
            self.same(part.frame, place or (NUMBER if term.op == "entry" else part.frame))
        if is_operand and frame is not NUMBER:
            self.dimensions.arrays.append(frame)
            self.dimensions.wide += frame if self.said.get(symbol) == "matrix" else ()

        def build() -> Term:
            args = _built(parts)
            own = self.symbol(symbol) if is_own else symbol._replace(sort=frame.sort) if symbol.sort == REAL else symbol
            return Term(term.op, tuple(self.fitted(a, REAL) if term.op == "entry" else a for a in args), own)

        return Draft(frame, build)

    def operand(self, term: Term, counters: Mapping[Term, Term], wanted: Frame | None = None) -> Draft:
        """As an array, which may be 1 by 1. What is surely a number here stands for some array, as a function may."""
        draft = self.draft(term, counters, is_operand=True)
        own = self.frame_of(("operand", meaning(term))) if draft.frame is NUMBER else draft.frame
        self.same(frame := wanted or own, own)
        self.dimensions.arrays += [frame] * (draft.frame is NUMBER)
        self.operands += [frame, own]
        return Draft(frame, lambda: self.fitted(draft.build(), _as_matrix(frame.sort)))

    def operation(self, operation: Operation, term: Term, counters: Mapping[Term, Term]) -> Draft:
        side, args = Side(), term.args
        square, column = Frame(side, side), Frame(side, dimensions.ONE)

        def drafted(frame: Frame, build: Callable[..., Term], *parts: Draft) -> Draft:
            return Draft(frame, lambda: _collapsed(build(*_built(parts))))

        def operand(place: int, wanted: Frame | None = None) -> Draft:
            return self.operand(args[place], counters, wanted)

        match operation:
            case Operation.IDENTITY | Operation.ONES:
                frame, constant = (square, forms.identity) if operation is Operation.IDENTITY else (column, forms.ones)
                self.operands.append(frame)
                return drafted(frame, lambda: constant(side.root.name))
            case Operation.PRODUCT:
                sides = [Side() for _ in range(len(args) + 1)]
                factors = [operand(k, Frame(*sides[k : k + 2])) for k in range(len(args))]
                self.acting += [factor.frame for factor in factors[:-1]]
                return drafted(Frame(sides[0], sides[-1]), _product, *factors)
            case Operation.TRANSPOSE:
                self.is_finite = True
                return drafted((part := operand(0)).frame.flipped, forms.transpose, part)
            case Operation.INVERSE:
                return drafted(square, forms.inverse, operand(0, square))
            case Operation.POWER:
                return drafted(square, Term.__pow__, operand(0, square), self.number(args[1], counters))
            case Operation.INNER | Operation.OTHER_INNER:
                self.paired.append(frame := Frame.unknown())
                labels = [self.number(label, counters) for label in args[2:]]
                return drafted(NUMBER, _inner, operand(0, frame), operand(1, frame), *labels)
            case Operation.COORDINATE:
                self.is_finite, places = True, [self.number(place, counters) for place in args[1:]]
                return drafted(NUMBER, forms.entry_of, operand(0, None if places[1:] else column), *places)
            case Operation.DIMENSION:
                return drafted(NUMBER, lambda x: forms.size(forms.rows(x)), operand(0))
            case Operation.WEIGHTED_NORM:
                return drafted(
                    NUMBER, lambda *both: make("weighted_norm", *both), operand(0, column), operand(1, square)
                )
            case Operation.LOEWNER | Operation.STRICT_LOEWNER | Operation.ENTRIES:
                frame = Frame.unknown() if operation is Operation.ENTRIES else square
                return drafted(NUMBER, lambda *both: make(operation.value, *both), operand(0, frame), operand(1, frame))
            case _ if operation in _OF_A_SQUARE:
                return drafted(NUMBER, lambda a: make(_OF_A_SQUARE[operation], a), operand(0, square))
        return drafted(
            NUMBER,
            lambda *parts: self.norm(operation, *parts),
            operand(0),
            *(self.number(a, counters) for a in args[1:]),
        )

    def norm(self, operation: Operation, array: Term, *label: Term) -> Term:
        """The sizes of different norms compare as for vectors only if it is known to be one, and no function."""
        is_flat, is_paired = SINGLE in array.sort.parts, array.sort in {frame.sort for frame in self.paired}
        is_acting = not is_flat and (forms.is_square(array) or array.sort in {frame.sort for frame in self.acting})
        match operation:
            case Operation.FROBENIUS_NORM:
                return forms.norm(array)
            case Operation.OPERATOR_NORM:
                return make("operator_norm", array)
            case Operation.TWO_NORM if is_flat or is_paired or (self.is_finite and not is_acting):
                return forms.norm(array)
            case Operation.TWO_NORM if self.is_finite:
                return make("operator_norm", array)
            case Operation.UNNAMED_NORM if is_acting and self.is_finite:
                return make("induced_norm", array, ZERO)
            case Operation.P_NORM | Operation.MAX_NORM if is_flat and self.is_finite:
                return make("p_norm" if label else "max_norm", array, *label)
        is_dual = operation in (Operation.DUAL_NORM, Operation.MAX_NORM)
        return make("dual_norm" if is_dual else "any_norm", array, *(label or [_LABELS[operation]]))

    def compared(self, op: str, left: Term, right: Term) -> Term:
        """Symmetric matrices are in Loewner's order. Other arrays are compared at any one place."""
        if is_array(left) and left.sort == right.sort and forms.is_square(left) and _is_symmetric(right - left):
            return make("loewner" if "=" in op else "strict_loewner", *((left, right) if "<" in op else (right, left)))
        return make(op, self.fitted(left, REAL), self.fitted(right, REAL))

    def fitted(self, term: Term, sort: str) -> Term:
        if term.sort == sort or (sort == REAL and not is_array(term)):
            return term
        if sort == REAL:
            self.operations[_GENERIC] = Meaning.ONE
            return forms.inner(term, terms.call(_GENERIC._replace(sort=term.sort)))
        if term is ZERO:
            return forms.zeros(terms.var("", sort))
        if sort == matrix(SINGLE) and not is_array(term):
            return term * forms.identity(SINGLE)
        self.operations[_RESHAPED] = Meaning.ITSELF
        return terms.call(_RESHAPED._replace(sort=sort_of(sort)), term)


def _is_about_arrays(term: Term) -> bool:
    return any(part.data in OPERATIONS for part in terms.subterms(term) if part.op == "call")


def _is_an_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def _built(drafts: Iterable[Draft]) -> list[Term]:
    return [draft.build() for draft in drafts]


def _as_matrix(sort: str) -> str:
    return matrix(SINGLE) if sort == REAL else sort


def _collapsed(term: Term) -> Term:
    """What is 1 by 1 is a number."""
    return make("trace", term) if term.sort == matrix(SINGLE) else term


def _marked(mark: Term, inside: Term) -> Term:
    return terms.call(mark.data._replace(sort=inside.sort), inside, *mark.args[1:])


def _multiple(op: str, parts: list[Term]) -> Term:
    if op == "div":
        return parts[0] / parts[1]
    numbers, array = [part for part in parts if not is_array(part)], next(filter(is_array, parts), None)
    return terms.mul(numbers) * array if array else make(op, *parts)


def _joined(op: str, tests: list[Term], parts: list[Term]) -> Term:
    if not is_array(parts[0]) or op in ("==", "!="):
        return make(op, *tests, *parts)
    return (
        reduce(Term.__add__, parts) if op == "add" else forms.entrywise(lambda *each: make(op, *tests, *each), *parts)
    )


def _each_entry(binder: Term, body: Term, ends: list[Term]) -> Term:
    def bound(inside: Term) -> Term:
        return make(binder.op, binder.variable, inside, *ends)

    return forms.entrywise(bound, body) if is_array(body) else bound(body)


def _product(*factors: Term) -> Term:
    first, rest = factors[0], reduce(Term.__mul__, factors[1:])
    is_inner = first.op == "transpose" and forms.is_column(first.argument) and forms.is_column(rest)
    return forms.inner(first.argument, rest) if is_inner else first * rest


def _inner(left: Term, right: Term, *label: Term) -> Term:
    """Any other inner product is the usual one after some linear map."""
    if not label:
        return forms.inner(left, right)
    through = terms.call(Symbol("factor", matrix(forms.rows(left), forms.rows(left)), opaque=True), *label)
    return forms.inner(through * left, through * right)


def _is_symmetric(array: Term) -> bool:
    with suppress(ArithmeticError):
        return context_of(()).formula(forms.symmetric(meaning(array))) is TRUE
    return False
