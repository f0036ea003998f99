"""Distributed alignment search: learn orthonormal rows through the intervention."""

from typing import Any

import torch

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Linear, count, orthonormal
from ravel.methods.common.training import descend


def learn_subspace(train: Interchange, target: str, size: float, **training: Any) -> Linear:
    # The entries are of order 1 at any width, so one rate suits every model.
    width = train.model.card.width
    rows = torch.randn(count(size, width), width).to(train.model.device).requires_grad_()
    descend(lambda _: Linear(orthonormal(rows)), [rows], train, target, **training)
    return Linear(orthonormal(rows.detach()))
