"""Any recursion that the kernel accepts can be worked out from its start, and so has a solution."""

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import defined
from derivations.kernel.definitions import Recursion
from derivations.kernel.terms import ONE, entry, make, subterms
from tests.kernel.drawing import A, i, k, n, repeat, x
from tests.kernel.semantics import World


class Watching(World):
    """Notes each place at which the sequence is read."""

    places = ()

    def _apply(self, t, xs):
        self.places += tuple(xs) if t.op == "entry" else ()
        return super()._apply(t, xs)


def body(draw, depth):
    place = draw.choice([n, n, n, i, i, k, 2 * n, n - i, n / 2, x]) + draw.randint(-3, 1)
    if not depth:
        return entry(A, place)
    inner, index = body(draw, depth - 1), draw.choice([i, i, i, k, n])
    folded = make("sum", index, inner, draw.choice([0, n - 2]), draw.choice([n, n, n - 2, n + 1, i, 4]))
    return draw.choice([folded, folded, 1 / inner, inner + entry(A, place), entry(A, n - 1 + 0 * inner)])


def test_a_value_needs_only_earlier_ones_and_its_formula_is_defined():
    def trial(draw):
        head = entry(A, draw.choice([n, n + 1, n + 1, n + 2, 2 * n, -n, x]))
        try:
            recursion = Recursion(head, body(draw, draw.randrange(3)), 0, (ONE,))
        except RejectedError:
            return False
        world = Watching(draw.world.point, draw.world.seed)
        world(recursion.body)
        assert all(place <= draw.world(head.index) - 1 for place in world.places), recursion
        if not any(t.op == "sum" for t in subterms(recursion.body)):
            assert draw.world(defined(recursion.formula)), recursion
        return True

    assert repeat("recursion", 1200, trial) > 0.05
