"""Random arrays and terms on them, and their meaning written again on mpmath, with none of the kernel's code."""

from itertools import pairwise, product
from random import Random

import mpmath
from mpmath import mp, mpf

from derivations.kernel.arrays import forms
from derivations.kernel.enclosures import OutOfReachError
from derivations.kernel.sorts import matrix
from derivations.kernel.terms import HALF, INTEGER, OUTCOME, Symbol, call, entry, eq, is_array, make, ne, num, var
from tests.kernel.drawing import SCALE, SEED

TIE = mpf(10) ** -12
CHANCES = {0: mpf(1) / 2, 1: mpf(1) / 8, 2: mpf(3) / 8}  # from level 1 on, outcome 0 is told apart
# At this outcome, which has no chance, an array `H` is so large that its square has no mean, and `K` has none itself.
RARE, HUGE = 3, mpf(10) ** 12
s, t, i, n, w = var("s"), var("t"), var("i", INTEGER), var("n", INTEGER), var("ω", OUTCOME)


def repeat(name, count, trial):
    """The number of trials that had something to check."""
    useful = 0
    for number in range(round(count * SCALE)):
        with mp.workdps(60):
            try:
                useful += bool(trial(Draw(f"{name} {SEED} {number}")))
            except OutOfReachError:
                continue
    return useful


def sign(x):
    return 0 if abs(x) < TIE else 1 if x > 0 else -1


def flat(a):
    return [a[r, c] for r in range(a.rows) for c in range(a.cols)] if isinstance(a, mpmath.matrix) else [a]


def same(a, b):
    return all(sign(x - y) == 0 for x, y in zip(flat(a), flat(b), strict=True))


def spectrum(a):
    """Of its symmetric part, in rising order, with the eigenvectors."""
    values, vectors = mp.eigsy((a + a.T) / 2)
    return [x if sign(x) else mpf(0) for x in values], vectors


def determinant(a):
    rows = a.tolist()

    def expand(rows):
        minors = ([row[:k] + row[k + 1 :] for row in rows[1:]] for k in range(len(rows)))
        return sum((-1) ** k * rows[0][k] * expand(minor) for k, minor in enumerate(minors)) if rows else mpf(1)

    return value if sign(value := expand(rows)) else mpf(0)


def is_semidefinite(a):
    return same(a, a.T) and spectrum(a)[0][0] >= 0


def inverted(a):
    return mp.inverse(a) if determinant(a) else a * 0


def raised(a, e):
    if e < 0 and not determinant(a):
        return a * 0
    if e == int(e):
        return (a if e >= 0 else inverted(a)) ** abs(int(e))
    if not is_semidefinite(a):
        return a * 0
    values, vectors = spectrum(a)
    return vectors * mp.diag([x**e for x in values]) * vectors.T


def p_norm(a, p):
    return sum(abs(x) ** p for x in flat(a)) ** (1 / mpf(p)) if p >= 1 else mpf(0)


def largest_entry(a):
    return max(map(abs, flat(a)))


# The unknown norm with the label 0 is the sum of the entries' sizes, and any other is the largest of them.
OPERATIONS = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: mp.fprod(xs),
    "div": lambda a, b: a / b if sign(b) else mpf(0),
    "pow": lambda a, e: mpf(e == 0) if not sign(a) else a**e if a > 0 or e == int(e) else mpf(1),
    "abs": abs,
    "max": max,
    "min": min,
    "exp": mp.exp,
    "log": lambda x: mp.log(x) if sign(x) > 0 else mpf(0),
    "if": lambda test, then, otherwise: then if test else otherwise,
    "<=": lambda a, b: sign(a - b) <= 0,
    "<": lambda a, b: sign(a - b) < 0,
    ">=": lambda a, b: sign(a - b) >= 0,
    ">": lambda a, b: sign(a - b) > 0,
    "==": same,
    "!=": lambda a, b: not same(a, b),
    "not": lambda truth: not truth,
    "integer": lambda x: not sign(x - mp.nint(x)),
    "finite": lambda x: True,
    "zeros": lambda a, b: mp.zeros(a.rows, b.rows),
    "ones": lambda a: mp.ones(a.rows, 1),
    "basis": lambda a, k: mp.matrix([int(not sign(k - r - 1)) for r in range(a.rows)]),
    "dimension": lambda a: mpf(a.rows),
    "plus": lambda a, b: a + b,
    "scaled": lambda c, a: a * c,
    "times": lambda a, b: a * b,
    "transpose": lambda a: a.T,
    "inverse": inverted,
    "matrix_power": raised,
    "inner": lambda a, b: mp.fdot(flat(a), flat(b)),
    "trace": lambda a: sum(a[k, k] for k in range(a.rows)),
    "det": determinant,
    "largest_eigenvalue": lambda a: spectrum(a)[0][-1] if same(a, a.T) else mpf(0),
    "smallest_eigenvalue": lambda a: spectrum(a)[0][0] if same(a, a.T) else mpf(0),
    "norm": lambda a: p_norm(a, 2),
    "p_norm": p_norm,
    "max_norm": largest_entry,
    "operator_norm": lambda a: mp.sqrt(spectrum(a.T * a)[0][-1]),
    "any_norm": lambda a, label: largest_entry(a) if label else p_norm(a, 1),
    "dual_norm": lambda a, label: p_norm(a, 1) if label else largest_entry(a),
    "induced_norm": lambda a, label: mp.mnorm(a, "inf" if label else 1),
    "weighted_norm": lambda x, a: mp.sqrt(abs((x.T * a * x)[0])) if is_semidefinite(a) else mpf(0),
    "loewner": lambda a, b: is_semidefinite(b - a),
    "strict_loewner": lambda a, b: is_semidefinite(b - a) and determinant(b - a) != 0,
    "entries_le": lambda a, b: all(sign(x) >= 0 for x in flat(b - a)),
}


class World:
    """Each unknown has seeded values. The first letter of a matrix's name says what kind it is."""

    def __init__(self, seed):
        rng = Random(seed)
        self.seed, self.sizes = seed, {"1": 1, "d": rng.choice([1, 2, 2, 3]), "m": rng.choice([1, 2, 3])}
        self.point = {v: mpf(rng.randint(-3, 4)) / 2 for v in (s, t)} | {v: mpf(rng.randint(0, 3)) for v in (i, n)}
        self.point[w] = rng.randrange(3)
        self.known = {}

    def __call__(self, term, scope=None):
        scope = scope or self.point
        if scope is not self.point:
            return self.value(term, scope)
        if term not in self.known:
            self.known[term] = self.value(term, scope)
        return self.known[term]

    def shape(self, term):
        return [self.sizes[part] for part in term.sort.parts]

    def unknown(self, term, args):
        rng = Random(f"{self.seed} {term.data} {[round(float(x), 6) + 0 for a in args for x in flat(a)]}")
        if not is_array(term):
            return mpf(rng.randint(-2, 3))
        (rows, columns), kind = self.shape(term), term.data.name[0]
        a = mp.matrix([[rng.choice([-2, -1, 0, 0, 1, 1, 2]) for _ in range(columns)] for _ in range(rows)])
        if args[-1:] == [RARE] and kind in "HK":
            return (a + mp.ones(rows, columns) / 3) * HUGE ** (1 if kind == "H" else 2)
        if kind == "P":  # semidefinite, and often singular
            return a * a.T
        if kind == "W":  # stochastic
            weights = [[abs(x) + (r == c) for c, x in enumerate(row)] for r, row in enumerate(a.tolist())]
            return mp.matrix([[x / sum(row) for x in row] for row in weights])
        return a + a.T if kind == "S" else a

    def value(self, term, scope):
        op, args = term.op, term.args
        if op == "num":
            return mpf(int(term.data.p)) / int(term.data.q)
        if op == "identity":
            return mp.eye(self.sizes[term.data])
        if term in scope:
            return scope[term]
        if op in ("var", "entry", "call"):
            return self.unknown(term, [self(a, scope) for a in args])
        if op in ("and", "or"):
            return (all if op == "and" else any)(self(a, scope) for a in args)
        if op == "implies":
            return not self(args[0], scope) or self(args[1], scope)
        if op == "converges":
            return abs(self(args[0].body, {**scope, args[0].variable: RARE})) < HUGE**1.5
        if op in OPERATIONS:
            return OPERATIONS[op](*(self(a, scope) for a in args))
        return self.binder(term, scope)

    def binder(self, term, scope):
        def at(value):
            return self(term.body, {**scope, term.variable: value})

        if term.op == "entrywise":
            rows, columns = self.shape(term)
            values = [at(unit) for unit in self.units(term)]
            return mp.matrix([values[r * columns : (r + 1) * columns] for r in range(rows)])
        if term.op == "sum":
            low, high = (int(self(limit, scope)) for limit in term.args[2:])
            return sum((at(mpf(k)) for k in range(low, high + 1)), mpf(0))
        if term.op in ("forall", "exists"):
            return (all if term.op == "forall" else any)(map(at, self.domain(term, scope)))
        is_told = term.op != "expect" and self(term.level, scope) >= 1
        if term.op == "known":
            return same(at(1), at(2)) and (is_told or same(at(0), at(1)))
        if not self(make("converges", make("expect", *term.args[:2])), scope):
            return mpf(0)
        alike = [k for k in CHANCES if not is_told or (k == 0) == (self(term.args[3], scope) == 0)]
        return sum(CHANCES[k] * at(k) for k in alike) / sum(CHANCES[k] for k in alike)

    def units(self, array):
        rows, columns = self.shape(array)
        for r, c in product(range(rows), range(columns)):
            unit = mp.zeros(rows, columns)
            unit[r, c] = 1
            yield unit

    def domain(self, quantified, scope):
        """Of an array: the units, and the eigenvectors of each matrix in sight and of their differences."""
        v = quantified.variable
        if not is_array(v):
            return list(CHANCES) if v.sort == OUTCOME else [mpf(k) for k in range(5)]
        sides = (part for part in _parts(quantified.body) if part.op == "times" and part.right is v)
        found = [self(part.left, scope) for part in sides if forms.is_square(part.left) and v not in part.left.free]
        bases = [spectrum(a)[1] for a in (*found, *(b - a for a, b in pairwise(found)))]
        return [*self.units(v), *(basis[:, k] for basis in bases for k in range(basis.cols))]


def _parts(term):
    return [term, *(part for arg in term.args for part in _parts(arg))]


class Draw(Random):
    """Few names, so that they meet often; and the name of a probe among them, so that they may be captured."""

    def __init__(self, seed):
        super().__init__(seed)
        self.world = World(seed)

    def one(self, *options):
        chosen = self.choice(options)
        return chosen() if callable(chosen) else chosen

    def side(self):
        return self.choice("dddm1")

    def letter(self, rows, columns):
        sort, names = matrix(rows, columns), "AABSPPW" if rows == columns != "1" else "xxy□v"
        family = entry(Symbol(self.choice(names), sort), i)
        return self.one(*[var(self.choice(names), sort)] * 5, family, call(Symbol(self.choice("RRRHK"), sort), w))

    def scalar(self, depth=1):
        plain = self.one(s, t, num(2), num(-1), HALF, s + 1, 1 / t, i, num(0))
        return self.number(depth - 1) if depth > 0 and self.random() < 0.2 else plain

    def square(self, side="d", depth=1):
        return self.array(side, side, depth)

    def positive(self, side="d"):
        a, p = self.array(side, self.side(), 0), var(self.choice(["P", "P2"]), matrix(side, side))
        return self.one(p, p, a * forms.transpose(a), p + forms.identity(side), p + a * forms.transpose(a))

    def array(self, rows="d", columns="1", depth=2):
        def same_shape():
            return self.array(rows, columns, depth - 1)

        if depth <= 0:
            return self.letter(rows, columns)
        middle = self.side()
        options = [
            lambda: self.letter(rows, columns),
            lambda: same_shape() + same_shape(),
            lambda: same_shape() - self.scalar(depth) * same_shape(),
            lambda: self.scalar(depth) * same_shape(),
            *[lambda: self.array(rows, middle, depth - 1) * self.array(middle, columns, depth - 1)] * 3,
            lambda: forms.transpose(self.array(columns, rows, depth - 1)),
            lambda: self.total(same_shape()),
            lambda: forms.entrywise(lambda a, b: make("if", s > 0, a, b), same_shape(), same_shape()),
        ]
        if rows == columns:
            exponents = num(2), num(-1), HALF, -HALF, n, n + 1, n - 1, s, s + 1
            options += [forms.identity(rows), lambda: forms.inverse(same_shape()), lambda: forms.inverse(same_shape())]
            options += [lambda: self.one(same_shape, self.positive(rows)) ** self.choice(exponents)] * 2
        if columns == "1":
            options += [lambda: self.one(forms.ones(rows), forms.basis(rows, self.one(i, n, num(1))))]
        return self.one(*options)

    def total(self, array):
        binders = [lambda x: make("sum", i, x, 1, n)] * 2 + [lambda x: make("expect", w, x)]
        return forms.entrywise(self.choice([*binders, lambda x: make("conditional", w, x, 1, w)]), array)

    def measure(self, array, *ops):
        op = self.choice(ops or forms.NORMS)
        labels = [num(1), num(2), num(3), num(3, 2), HALF, s] if op == "p_norm" else [num(0), num(1)]
        return make(op, array, *[self.choice(labels)] * (op not in ("norm", "max_norm", "operator_norm")))

    def number(self, depth=2):
        rows, columns = self.choice("ddm"), self.choice("111d")
        return self.one(
            lambda: forms.inner(self.array(rows, columns, depth), self.array(rows, columns, depth - 1)),
            lambda: forms.norm(self.array(rows, columns, depth)) ** self.choice([1, 2, 2, 3, -2]),
            lambda: self.measure(self.array(self.side(), self.side(), depth)),
            lambda: make(self.choice(["trace", "det"]), self.square(self.side(), depth)),
            lambda: make("weighted_norm", self.array(depth=depth), self.one(self.positive, self.square)),
            lambda: call(Symbol("f"), self.array(depth=depth)),
        )

    def hypotheses(self, term):
        """True formulas on its parts."""
        parts = [part for part in _parts(term) if is_array(part) and not any(v.data.name[0] == "□" for v in part.free)]
        squares = [part for part in parts if forms.is_square(part)]
        wanted = [f for a in squares for f in (forms.symmetric(a), forms.semidefinite(a), forms.definite(a))]
        wanted += [ne(forms.det(a), 0) for a in squares] * 2 + [s > 0, ne(t, 0), n >= 0, n >= 1, s < 0]
        for a in self.sample(parts, min(len(parts), 3)):
            other = var(f"z{len(wanted)}", a.sort)
            self.world.point[other] = self.world(a) - self.world(rest := self.letter(*a.sort.parts))
            wanted += [self.one(eq(a, other + rest), eq(a - other, rest)), eq(a, forms.zeros(a)), eq(a, rest)]
            wanted += [eq(a * forms.ones(forms.columns(a)), forms.ones(forms.rows(a)))]
        return tuple(f for f in self.sample(wanted, min(len(wanted), 10)) if self.world(f))
