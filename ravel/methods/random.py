"""Swap a random subspace."""

import torch

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Linear, Size, count, orthonormal


def fit(train: Interchange, target: str, size: Size = 0.004) -> Linear:
    width = train.model.card.width
    return Linear(orthonormal(torch.randn(count(size, width), width)).to(train.model.device))
