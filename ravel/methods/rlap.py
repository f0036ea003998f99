"""Relaxed linear adversarial concept erasure (Ravfogel et al. 2022): the subspace whose removal best hides a value.

A classifier plays against a relaxed projection P with eigenvalues in [0, 1] that sum to the rank. Each step projects P
back onto that set by an eigendecomposition, which is too slow at a large model's width. So the game is played within
the span of the class means and the leading principal components. Outside the span of the means, no linear classifier
beats a constant.
"""

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import cross_entropy

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Linear, Size, count, orthonormal
from ravel.methods.common.labelled import class_means, labelled

MAX_MEANS = 256
SPARE = 32
REPLIES = 4
"""The classifier's steps for each of the adversary's."""


def fit(
    train: Interchange, target: str, size: Size = 0.004, steps: PositiveInt = 200, rate: PositiveFloat = 0.3
) -> Linear:
    x, labels = labelled(train, target)
    return Linear(erase(x, labels, count(size, x.shape[1]), steps, rate))


def erase(x: Tensor, labels: Tensor, rank: int, steps: int, rate: float) -> Tensor:
    """Orthonormal rows that span the subspace to remove."""
    x = (x - x.mean(0)) / x.std(0).square().mean().sqrt()
    means = torch.linalg.svd(class_means(x, labels), full_matrices=False).Vh[: min(int(labels.max()), MAX_MEANS)]
    leading = torch.svd_lowrank(x, q=min(rank + SPARE, *x.shape))[2].T
    arena = orthonormal(
        torch.cat([means, leading, torch.randn(max(0, rank - len(leading)), x.shape[1]).to(x)])[: x.shape[1]]
    )
    z = x @ arena.T
    classifier = torch.nn.Linear(len(arena), int(labels.max()) + 1).to(x.device)
    optimizer = torch.optim.Adam(classifier.parameters(), 0.02, weight_decay=1e-3)
    relaxed = torch.eye(len(arena), device=x.device) * rank / len(arena)
    total = torch.zeros_like(relaxed)
    for step in range(steps):
        left = z - z @ relaxed
        for _ in range(REPLIES):
            optimizer.zero_grad()
            cross_entropy(classifier(left), labels).backward()
            optimizer.step()
        [slope] = torch.autograd.grad(cross_entropy(classifier(z - z @ relaxed.requires_grad_()), labels), relaxed)
        slope = slope + slope.T
        relaxed = _fantope(relaxed.detach() + rate * slope / slope.norm().clamp(min=1e-12), rank)
        total += step * relaxed  # the players circle the equilibrium, and their average reaches it
    return torch.linalg.eigh(total).eigenvectors[:, -rank:].T @ arena


def _fantope(matrix: Tensor, rank: int) -> Tensor:
    """The nearest symmetric matrix with eigenvalues in [0, 1] that sum to `rank`."""
    values, vectors = torch.linalg.eigh(matrix)
    low, high = values[0] - 1, values[-1]
    for _ in range(25):
        shift = (low + high) / 2
        over = (values - shift).clamp(0, 1).sum() > rank
        low, high = torch.where(over, shift, low), torch.where(over, high, shift)
    return vectors * (values - shift).clamp(0, 1) @ vectors.T
