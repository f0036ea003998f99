"""Differential binary masking: learn which of a featurizer's features to swap."""

import copy
from typing import Any

import torch
from torch import Tensor

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.training import descend

HOT, COLD = 1e-2, 1e-7


def with_mask(featurizer: Featurizer, mask: Tensor) -> Featurizer:
    """A featurizer that shares everything with this one but its mask."""
    twin: Any = copy.copy(featurizer)
    if isinstance(twin, torch.nn.Module):
        twin._buffers = dict(twin._buffers)
    twin.mask = mask
    return twin


def learn_mask(
    featurizer: Featurizer,
    train: Interchange,
    target: str,
    *,
    multitask: bool = True,
    penalty: float = 0,
    epochs: int = 3,
    batch_size: int = 32,
    rate: float = 1e-3,
) -> Featurizer:
    """The featurizer with a hard mask, learned as sigmoid(m / T) while T falls from 1e-2 to 1e-7."""
    logits = torch.zeros(featurizer.mask.shape, device=train.model.device, requires_grad=True)

    def soft(done: float) -> Featurizer:
        return with_mask(featurizer, torch.sigmoid(logits / (HOT + done * (COLD - HOT))))

    descend(
        soft,
        [logits],
        train,
        target,
        multitask=multitask,
        epochs=epochs,
        batch_size=batch_size,
        rate=rate,
        penalty=penalty,
    )
    return with_mask(featurizer, (logits > 0).float())
