"""An oblique projection, which reads and writes along different directions, trained on the multi-task loss."""

from functools import partial
from typing import Literal

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from ravel.engine.interchange import Interchange
from ravel.methods.common.featurizers import Linear, Size, count, orthonormal
from ravel.methods.common.labelled import class_means, labelled
from ravel.methods.common.training import Optimizer, descend

OPTIMIZERS: dict[str, Optimizer] = {
    "muon": partial(torch.optim.Muon, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
    "adam": torch.optim.Adam,
}


def fit(
    train: Interchange,
    target: str,
    size: Size = 0.25,
    epochs: PositiveInt = 3,
    batch_size: PositiveInt = 32,
    rate: PositiveFloat = 0.3,
    oblique: bool = True,
    start: Literal["means", "random"] = "means",
    optimizer: Literal["muon", "adam"] = "muon",
) -> Linear:
    """The last three settings each switch off one difference from `mdas`."""
    width = train.model.card.width
    size = count(size, width)
    rows = _leading(*labelled(train, target))[:size] if start == "means" else orthonormal(torch.randn(size, width))
    # As in `mdas`, the entries are of order 1 at any width.
    matrices = [(width**0.5 * rows).to(train.model.device).contiguous().requires_grad_() for _ in range(1 + oblique)]
    build = partial(projection, *matrices) if oblique else lambda: Linear(orthonormal(*matrices))
    descend(
        lambda _: build(),
        matrices,
        train,
        target,
        multitask=True,
        epochs=epochs,
        batch_size=batch_size,
        rate=rate,
        optimizer=OPTIMIZERS[optimizer],
    )
    for matrix in matrices:
        matrix.requires_grad_(False).grad = None
    return build()


def projection(read: Tensor, write: Tensor) -> Linear:
    """The projection onto the rows of `write` along what the rows of `read` cannot see."""
    return Linear(read, torch.linalg.solve_ex(write @ read.T, write).result)


def _leading(x: Tensor, labels: Tensor) -> Tensor:
    """An orthonormal basis: first the directions in which the class means differ most, then the principal components.

    Where every entity has a value of its own, the means are the entities', with their contexts averaged out.
    """
    means = class_means(x, labels)
    return torch.linalg.eigh(means.T @ means + 1e-3 * x.T.cov()).eigenvectors.T.flip(0)
