"""Principal components of standardized activations, chosen by an L1 classifier."""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from ravel.engine.interchange import Interchange
from ravel.methods.featurizers import Linear, Size, count
from ravel.methods.labelled import activations, classifier_mask, labelled


def components(x: Tensor) -> Linear:
    """All components, the largest first. The mean is left in, since it cancels in a swap."""
    spread = x.std(0, correction=0).clamp(min=1e-12)
    z = ((x - x.mean(0)) / spread).double()
    axes = torch.linalg.eigh(z.T @ z).eigenvectors.T.flip(0).float()
    return Linear(axes / spread, axes * spread)


def fit(train: Interchange, target: str, size: Size = 0.0625, penalty: PositiveFloat = 10) -> Linear:
    pca = components(activations(train))
    x, labels = labelled(train, target)
    pca.mask = classifier_mask(pca.encode(x - x.mean(0)), labels, count(size, x.shape[1]), penalty)
    return pca
