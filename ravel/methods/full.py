"""Swap the whole vector."""

import torch

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Axes


def fit(train: Interchange, target: str) -> Axes:
    return Axes(torch.ones(train.model.card.width, device=train.model.device))
