import pickle

from flint import arb, arb_mat, fmpq, fmpq_mat

from derivations.kernel.precision import precision
from derivations.models import Chain, Model
from derivations.models.pickling import sendable


def test_a_ball_arrives_around_its_value_at_any_precision():
    with precision(300):
        root = arb(2).sqrt()
    copy, matrix = pickle.loads(pickle.dumps([root, arb_mat([[root, 1]])]))
    assert copy.contains(root) and matrix[0, 0].contains(root)
    assert copy.rel_accuracy_bits() > 290


def test_a_chain_that_has_been_used_can_be_sent():
    chain = Chain([["1/2", "1/2"], [1, 0]])
    stationary = chain.stationary
    copy = pickle.loads(pickle.dumps(sendable(Model(P=chain, A=fmpq_mat([[fmpq(1, 3)]])))))
    assert (copy.values["P"].stationary, copy.values["A"][0, 0]) == (stationary, fmpq(1, 3))
