"""A mask over the residual stream's coordinates, trained on the Cause loss with an L1 penalty."""

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Axes
from ravel.methods.common.masks import learn_mask


def fit(
    train: Interchange,
    target: str,
    penalty: NonNegativeFloat = 3,
    epochs: PositiveInt = 3,
    batch_size: PositiveInt = 32,
    rate: PositiveFloat = 1e-3,
) -> Featurizer:
    axes = Axes(torch.ones(train.model.card.width))
    return learn_mask(
        axes, train, target, multitask=False, penalty=penalty, epochs=epochs, batch_size=batch_size, rate=rate
    )
