"""A model travels to a worker as a pickle, and FLINT pickles neither balls nor matrices."""

from __future__ import annotations

import copyreg
import pickle
from typing import Any

from flint import arb, arb_mat, fmpq_mat

from derivations.errors import InputError
from derivations.models.model import Model


def sendable(model: object) -> Model:
    """An author's `model=`, or `InputError` if it is no model or holds more than data."""
    if not isinstance(model, Model):
        raise InputError(f"expected a Model, not {model!r}")
    try:
        pickle.dumps(model)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"a model's values are numbers, lists and the objects of derivations.models: {error}"
        ) from None
    return model


def _ball(x: arb) -> tuple[Any, ...]:
    """The midpoint is kept exactly, and the radius can only be rounded up."""
    return (arb, (x.mid().man_exp(), x.rad().man_exp())) if x.is_finite() else (arb, ("nan",))


def _matrix(matrix: Any) -> tuple[Any, ...]:
    return type(matrix), (matrix.nrows(), matrix.ncols(), matrix.entries())


copyreg.pickle(arb, _ball)
copyreg.pickle(arb_mat, _matrix)
copyreg.pickle(fmpq_mat, _matrix)
