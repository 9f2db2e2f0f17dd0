"""Sorts with parts, signatures over them, and the named parts of a term."""

import pickle

import pytest

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.composition import Instance
from derivations.kernel.sorts import compound, sort_of
from derivations.kernel.terms import REAL, SIGNATURES, IllFormedError, Signature, Symbol, call, eq, make, var
from tests.kernel.drawing import i, n, x

VECTOR = compound("vector", "d")


def test_a_sort_is_its_spelling_and_keeps_its_parts():
    sort = compound("function", compound("matrix", "m", "d"), REAL)
    for same in (sort, sort_of("function(matrix(m, d), real)"), pickle.loads(pickle.dumps(var("f", sort))).sort):
        assert (same, same.kind, same.parts[0].parts) == (str(sort), "function", ("m", "d"))


def test_a_signature_relates_the_sorts_of_its_arguments(monkeypatch):
    signature = Signature({"left": "matrix(?m, ?n)", "right": "vector(?n)"}, "vector(?m)")
    monkeypatch.setitem(SIGNATURES, "image", signature)
    matrix = var("A", compound("matrix", "k", "d"))
    assert make("image", matrix, var("v", VECTOR)).sort == "vector(k)"
    for wrong in (var("v", "vector(k)"), x, matrix):
        with pytest.raises(IllFormedError):
            make("image", matrix, wrong)


def test_an_instance_changes_a_sort_inside_another_but_not_under_an_opaque_symbol():
    v = var("v", VECTOR)
    assert Instance(Claim((), eq(v, v)), {}, {"d": "k"}).formula.left.sort == "vector(k)"
    with pytest.raises(RejectedError):
        _ = Instance(Claim((), call(Symbol("norm", opaque=True), v) >= 0), {}, {"d": "k"}).formula


def test_parts_have_names_and_cannot_be_changed():
    total = make("sum", i, x**i, 0, n)
    assert (total.variable, total.body.base, total.high) == (i, x, n)
    with pytest.raises(IllFormedError, match="sum has no left"):
        _ = total.left
    with pytest.raises(AttributeError):
        total.args = ()
