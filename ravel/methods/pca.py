"""Principal components of standardized activations, chosen by an L1 classifier."""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.classifier import classify
from ravel.methods.common.featurizers import Linear, Size
from ravel.methods.common.labelled import activations


def components(x: Tensor) -> Linear:
    """All components, the largest first. The mean is left in, since it cancels in a swap."""
    spread = x.std(0, correction=0).clamp(min=1e-12)
    z = ((x - x.mean(0)) / spread).double()
    axes = torch.linalg.eigh(z.T @ z).eigenvectors.T.flip(0).float()
    return Linear(axes / spread, axes * spread)


def fit(train: Interchange, target: str, size: Size = 0.004, penalty: PositiveFloat = 10) -> Featurizer:
    return classify(components(activations(train)), train, target, size, penalty)
