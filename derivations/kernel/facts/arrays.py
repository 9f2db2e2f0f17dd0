"""Facts on vectors and matrices. `arrays/__init__.py` says what each operation means."""

from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import (
    NORMS,
    basis,
    columns,
    definite,
    det,
    entry_of,
    identity,
    inner,
    inverse,
    is_column,
    is_square,
    norm,
    ones,
    rows,
    semidefinite,
    size,
    symmetric,
    transpose,
    zeros,
)
from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import defined
from derivations.kernel.facts.table import fact, parts
from derivations.kernel.terms import (
    FORMULA,
    HALF,
    INTEGER,
    ONE,
    OUTCOME,
    TRUE,
    Term,
    all_of,
    body_at,
    eq,
    forall,
    fresh,
    implies,
    in_range,
    is_array,
    make,
    mentions,
    ne,
    rebuilt,
    substitute,
    var,
)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise RejectedError(reason)


def _same(left: Term, right: Term) -> Term:
    return all_of(implies(left, right), implies(right, left)) if left.sort == FORMULA else eq(left, right)


def _measuring(measure: Term, array: Term) -> Term:
    """The same norm of another array."""
    return rebuilt(measure, (array, *parts(measure, *NORMS)[1:]))


def multiplied_out(term: Term) -> Term:
    """With an inner product for each square of a Euclidean norm."""
    term = rebuilt(term, map(multiplied_out, term.args)) if term.has_array else term
    if term.op == "pow" and term.base.op == "norm" and term.exponent.op == "num" and term.exponent.data.q == 1:
        (pairs, odd), square = divmod(int(term.exponent.data.p), 2), inner(*term.base.args * 2)
        return term if not pairs else square**pairs * term.base if odd else square**pairs
    return term


@fact
def polarised(term: Term) -> Term:
    return _same(term, multiplied_out(term))


@fact
def extensionality(left: Term, right: Term) -> Term:
    """Arrays are equal if their inner products with every other are."""
    t = forms.probe(left, right)
    return implies(make("forall", t, eq(inner(left, t), inner(right, t))), eq(left, right))


@fact
def cancellation(product: Term, other: Term) -> Term:
    """Of a factor that two products have on the same side."""
    (a, b), (c, d) = parts(product, "times"), parts(other, "times")
    _require(a is c or b is d, "they have no factor in common")
    factor, same = (a, eq(b, d)) if a is c else (b, eq(a, c))
    return implies(all_of(ne(det(factor), 0), eq(product, other)), same)


@fact
def entrywise_linear(array: Term, other: Term) -> Term:
    """An inner product goes inside a mean, a series, an integral or a limit of arrays."""
    t, body = parts(array, "entrywise")
    _require(forms.is_linear(body, t, wherever_defined=True) and other.sort == t.sort, "it is not linear")
    exists = substitute(defined(body), {t: other})
    return implies(defined(array), all_of(exists, eq(inner(array, other), body_at(array, other))))


@fact
def known_array(w: Term, z: Term, x: Term, level: Term) -> Term:
    """An array that is known comes out of the conditional expectation of an inner product."""
    _require(w.sort == OUTCOME and not mentions(level, w), "the level is random")
    mean = forms.entrywise(lambda entry: make("conditional", w, entry, level, w), x, avoiding=(level,))
    exists = make("forall", mean.variable, make("converges", make("expect", w, mean.body.body)))
    premises = make("known", w, z, level), exists, make("converges", make("expect", w, inner(x, z)))
    return implies(all_of(*premises), forall(w, eq(make("conditional", w, inner(x, z), level, w), inner(mean, z))))


@fact
def second_moments(w: Term, factor: Term, x: Term, y: Term) -> Term:
    """The arrays whose squares have means form a space, with an inner product. `factor` is a number or a matrix."""
    _require(w.sort == OUTCOME and not mentions(factor, w), "the factor is random")

    def exist(*quantities: Term) -> Term:
        return all_of(*(make("converges", make("expect", w, quantity)) for quantity in quantities))

    whole = norm(factor * x + y)
    return implies(exist(norm(x) ** 2, norm(y) ** 2), exist(whole**2, whole, inner(factor * x, y)))


@fact
def triangle(measure: Term, other: Term) -> Term:
    return _measuring(measure, measure.args[0] + other) <= measure + _measuring(measure, other)


@fact
def long_triangle(measure: Term) -> Term:
    """The norm of a sum or a mean is at most the sum or mean of the norms."""
    array = parts(measure, *NORMS)[0]
    t, binder = parts(array, "entrywise")
    v, body, *ends = parts(binder, "sum", "expect", "conditional")
    each, probe = parts(body, "inner")
    _require(probe is t and not any(mentions(part, t) for part in (each, *ends)), "it is no sum or mean of arrays")
    own = fresh(v, measure, t, each)
    bound = rebuilt(binder, (own, _measuring(measure, substitute(each, {v: own})), *ends))
    return implies(all_of(defined(array), defined(bound)), measure <= bound)


def dual_of(measure: Term, other: Term) -> Term:
    match measure.op, parts(measure, "norm", "p_norm", "max_norm", "any_norm", "dual_norm")[1:]:
        case "max_norm", _:
            return make("p_norm", other, 1)
        case "p_norm", (p,):
            return make("max_norm", other) if p is ONE else make("p_norm", other, p / (p - 1))
        case ("any_norm" | "dual_norm") as op, (label,):
            return make("dual_norm" if op == "any_norm" else "any_norm", other, label)
    return norm(other)


@fact
def holder(measure: Term, other: Term) -> Term:
    """For the Euclidean norm, this is Cauchy-Schwarz."""
    bound, product = measure * dual_of(measure, other), inner(measure.args[0], other)
    is_inner = measure.op == "p_norm" and measure.args[1] is not ONE
    return implies(measure.args[1] > 1 if is_inner else TRUE, all_of(product <= bound, -bound <= product))


@fact
def norm_laws(measure: Term) -> Term:
    """That only 0 has the norm 0, and how this norm compares with others."""
    a, *others = parts(measure, *NORMS)
    euclid, count = norm(a), size(rows(a)) * size(columns(a))
    laws = [implies(eq(measure, 0), eq(a, zeros(a)))]
    if measure.op == "max_norm":
        laws += [measure <= euclid, euclid**2 <= count * measure**2]
    if measure.op == "p_norm":
        (p,), largest = others, make("max_norm", a)
        laws += [largest <= measure, measure <= count ** (1 / p) * largest, measure <= make("p_norm", a, 1)]
        laws += [implies(p <= 2, all_of(euclid <= measure, measure**2 <= count * euclid**2))]
        laws += [implies(p >= 2, measure <= euclid), euclid**2 <= make("p_norm", a, 1) * largest]
    if measure.op == "operator_norm":
        laws += [measure <= euclid, euclid**2 <= size(rows(a)) * measure**2, euclid**2 <= size(columns(a)) * measure**2]
        laws += [eq(measure, _measuring(measure, transpose(a)))]
        laws += [eq(measure**2, make("largest_eigenvalue", transpose(a) * a))]
    if measure.op == "operator_norm" and is_square(a):
        extremes = make("max", make("largest_eigenvalue", a), -make("smallest_eigenvalue", a))
        laws += [implies(symmetric(a), eq(measure, extremes))]
    return implies(others[0] >= 1 if measure.op == "p_norm" else TRUE, all_of(*laws))


@fact
def norm_of_product(measure: Term) -> Term:
    product, *label = parts(measure, "norm", "operator_norm", "any_norm", "induced_norm")
    a, b = parts(product, "times")
    _require(measure.op != "any_norm" or is_column(b), "a norm is induced by that of columns")
    stretch = make("induced_norm", a, *label) if label else make("operator_norm", a)
    from_right = [measure <= norm(a) * make("operator_norm", b)] if measure.op == "norm" else []
    return all_of(measure <= stretch * _measuring(measure, b), *from_right)


@fact
def loewner_by_forms(order: Term) -> Term:
    """The order of matrices is that of their quadratic forms."""
    low, high = parts(order, "loewner", "strict_loewner")
    v = forms.column_for(rows(low), order)
    below, above = inner(v, low * v), inner(v, high * v)
    each = below <= above if order.op == "loewner" else make("implies", norm(v) > 0, below < above)
    return _same(order, all_of(symmetric(high - low), make("forall", v, each)))


@fact
def semidefinite_laws(a: Term) -> Term:
    root, least = make("matrix_power", a, HALF), make("smallest_eigenvalue", a)
    trace, largest = make("trace", a), make("largest_eigenvalue", a)
    signs = (
        det(a) >= 0,
        least >= 0,
        least <= largest,
        largest <= trace,
        det(a) <= (trace / size(rows(a))) ** size(rows(a)),
    )
    strictly = implies(ne(det(a), 0), all_of(definite(a), definite(inverse(a)), least > 0))
    return implies(semidefinite(a), all_of(*signs, semidefinite(inverse(a)), semidefinite(root), strictly))


@fact
def loewner_monotone(low: Term, high: Term) -> Term:
    """The determinant keeps the order, and the inverse reverses it."""
    reversed_order = implies(ne(det(low), 0), all_of(definite(high), make("loewner", inverse(high), inverse(low))))
    premises = all_of(semidefinite(low), make("loewner", low, high))
    return implies(premises, all_of(det(low) <= det(high), reversed_order))


@fact
def rayleigh(a: Term) -> Term:
    """The extreme eigenvalues bound a symmetric matrix, and each has an eigenvector."""
    least, largest, unit = make("smallest_eigenvalue", a), make("largest_eigenvalue", a), identity(rows(a))
    v = forms.column_for(rows(a), a)
    vectors = (make("exists", v, all_of(eq(norm(v), 1), eq(a * v, value * v))) for value in (least, largest))
    bounds = make("loewner", least * unit, a), make("loewner", a, largest * unit), least <= largest
    return implies(symmetric(a), all_of(*bounds, *vectors))


@fact
def determinant_laws(a: Term, u: Term, v: Term) -> Term:
    """The matrix determinant lemma. With the identity for `a`, it is Sylvester's."""
    lemma = implies(ne(det(a), 0), eq(det(a + u * v), det(a) * det(identity(rows(v)) + v * inverse(a) * u)))
    return all_of(lemma, eq(det(u * v), det(u) * det(v)) if is_square(u) else TRUE)


def _over(dimension: str, index: Term, body: Term) -> Term:
    return make("sum", index, body, 1, size(dimension))


@fact
def in_coordinates(term: Term) -> Term:
    """What an operation is, in terms of the entries."""
    a, *others = parts(term, "inner", "trace", "p_norm", "max_norm", "entries_le", "basis")
    i = fresh(var("i", INTEGER), term)
    j, d = fresh(var("j", INTEGER), term), rows(a)
    within = in_range(i, ONE, size(d))

    def picked(array: Term) -> Term:
        return ONE if array.op == "ones" else entry_of(array, i, None if is_column(array) else j)

    def total(body: Term) -> Term:
        return _over(d, i, body if is_column(a) else _over(columns(a), j, body))

    def everywhere(formula: Term, op: str = "forall") -> Term:
        guarded = implies if op == "forall" else all_of
        inside = formula if is_column(a) else make(op, j, guarded(in_range(j, ONE, size(columns(a))), formula))
        return make(op, i, guarded(within, inside))

    match term.op:
        case "inner":
            return eq(term, total(picked(a) * picked(others[0])))
        case "trace":
            return eq(term, _over(d, i, entry_of(a, i, i)))
        case "p_norm":
            return implies(others[0] >= 1, eq(term ** others[0], total(make("abs", picked(a)) ** others[0])))
        case "max_norm":
            each = make("abs", picked(a))
            return all_of(everywhere(each <= term), everywhere(eq(each, term), "exists"))
        case "entries_le":
            return _same(term, everywhere(picked(a) <= picked(others[0])))
    lengths = norm(term), make("p_norm", term, 1), make("max_norm", term)
    orthonormal = forall(i, implies(within, eq(inner(basis(d, i), term), make("if", eq(i, others[0]), 1, 0))))
    return implies(
        forms.DOMAINS["basis"](*term.args),
        all_of(orthonormal, eq(inner(ones(d), term), 1), *(eq(length, 1) for length in lengths)),
    )


@fact
def nonnegative_matrix(a: Term, x: Term) -> Term:
    """It keeps signs. If its rows, or its columns, sum to 1, it does not stretch the largest entry, or their sum."""
    _require(is_array(x) and is_column(x), "not a column")
    image, down, across = a * x, ones(rows(a)), ones(columns(a))
    laws = (
        implies(make("entries_le", zeros(x), x), make("entries_le", zeros(image), image)),
        implies(eq(a * across, down), make("max_norm", image) <= make("max_norm", x)),
        implies(eq(transpose(a) * down, across), make("p_norm", image, 1) <= make("p_norm", x, 1)),
    )
    return implies(make("entries_le", zeros(a), a), all_of(*laws))
