"""Gradient descent through the intervention, for every method that learns from counterfactual answers."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.engine.score import shares
from ravel.errors import RavelError
from ravel.progress import track

Optimizer = Callable[[Iterable[Tensor], float], torch.optim.Optimizer]


def descend(
    build: Callable[[float], Featurizer],
    parameters: Iterable[Tensor],
    train: Interchange,
    target: str,
    *,
    multitask: bool,
    epochs: int,
    batch_size: int,
    rate: float,
    penalty: float = 0,
    optimizer: Optimizer = torch.optim.Adam,
) -> None:
    """Train the parameters at a rate that falls linearly to zero.

    `build` makes the featurizer from the parameters, given the share of the steps that are done. The loss is the Cause
    loss, plus the mean of the other attributes' Iso losses if `multitask`, plus `penalty` times the mask's mean.
    """
    rows = np.arange(len(train.pairs)) if multitask else np.flatnonzero(train.is_target(target))
    weights = np.zeros(len(train.pairs))
    weights[rows] = 2 * len(rows) * shares(train.attributes[rows], target)
    per_epoch = -(-len(rows) // batch_size)
    steps = [part for _ in range(epochs) for part in np.array_split(rows[torch.randperm(len(rows)).numpy()], per_epoch)]
    stepper = optimizer(parameters, rate)

    def gradient(batch: np.ndarray, done: float) -> Tensor:
        stepper.zero_grad()
        featurizer = build(done)
        loss = train.backward(featurizer, target, batch, weights[batch] / len(batch))
        if penalty:
            (penalty * featurizer.mask.mean()).backward()
        return loss

    total = torch.zeros((), device=train.model.device)
    for step, batch in enumerate(track(steps, f"Training for {target}")):
        done = step / len(steps)
        total += train.forest.runner.recovering(partial(gradient, batch, done))
        stepper.param_groups[0]["lr"] = rate * (1 - done)
        stepper.step()
        if (step + 1) % per_epoch == 0 and not total.isfinite():  # reading the loss makes the host wait for a GPU
            raise RavelError(
                f"the loss for {target} became {total.item()} in epoch {step // per_epoch + 1}: the featurizer's "
                f"output or the model overflowed in {train.model.card.dtype}; lower the rate or use float32"
            )
