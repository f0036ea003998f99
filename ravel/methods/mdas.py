"""A subspace trained on the Cause loss and the other attributes' Iso losses."""

from pydantic import PositiveFloat, PositiveInt

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Linear, Size
from ravel.methods.common.subspace import learn_subspace


def fit(
    train: Interchange,
    target: str,
    size: Size = 0.25,
    epochs: PositiveInt = 3,
    batch_size: PositiveInt = 32,
    rate: PositiveFloat = 0.7,
) -> Linear:
    return learn_subspace(train, target, size, multitask=True, epochs=epochs, batch_size=batch_size, rate=rate)
