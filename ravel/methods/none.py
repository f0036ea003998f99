"""Swap nothing: the score of doing nothing, 50."""

import torch

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Axes


def fit(train: Interchange, target: str) -> Axes:
    return Axes(torch.zeros(train.model.card.width, device=train.model.device))
