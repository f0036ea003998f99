"""The frozen things that the bundled methods fit."""

from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from ravel.errors import RavelError

Size = PositiveInt | Annotated[float, Field(gt=0, lt=1)]
"""A number of features, or a share of the model's width."""


def count(size: float, width: int, available: int | None = None) -> int:
    features = max(1, round(size * width)) if size < 1 else int(size)
    if features > (available or width):
        raise RavelError(f"size {size} is more than the {available or width} features that there are")
    return features


class Axes(nn.Module):
    """The residual stream's own coordinates."""

    mask: Tensor

    def __init__(self, mask: Tensor) -> None:
        super().__init__()
        self.register_buffer("mask", mask)

    def encode(self, x: Tensor) -> Tensor:
        return x

    def decode(self, features: Tensor) -> Tensor:
        return features


class Linear(nn.Module):
    """Reads features with the rows of one matrix and writes them with the rows of another, by default the same."""

    read: Tensor
    write: Tensor
    mask: Tensor

    def __init__(self, read: Tensor, write: Tensor | None = None, mask: Tensor | None = None) -> None:
        super().__init__()
        self.register_buffer("read", read.contiguous())
        self.register_buffer("write", (read if write is None else write).clone(memory_format=torch.contiguous_format))
        self.register_buffer("mask", read.new_ones(len(read)) if mask is None else mask)

    def encode(self, x: Tensor) -> Tensor:
        return x @ self.read.T

    def decode(self, features: Tensor) -> Tensor:
        return features @ self.write


def orthonormal(rows: Tensor) -> Tensor:
    return torch.linalg.qr(rows.T).Q.T
