"""A mask over the residual stream's coordinates, trained on the Cause loss and the other attributes' Iso losses."""

import torch
from pydantic import PositiveFloat, PositiveInt

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Axes
from ravel.methods.common.masks import learn_mask


def fit(
    train: Interchange, target: str, epochs: PositiveInt = 3, batch_size: PositiveInt = 32, rate: PositiveFloat = 1e-3
) -> Featurizer:
    axes = Axes(torch.ones(train.model.card.width))
    return learn_mask(axes, train, target, epochs=epochs, batch_size=batch_size, rate=rate)
