"""Quicker CPU kernels for the commonest frozen modules. They compute what the module does, up to rounding."""

import ctypes
import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

import torch
from torch import Tensor, nn

Kernel = Callable[[Tensor], Tensor]

PACKED_BYTES = 2 << 30
"""Linear weights are packed if two more copies of them, for the two directions, take no more than this."""
_MALLOPT = {-1: 256 << 20, -3: 32 << 20}
"""M_TRIM_THRESHOLD and M_MMAP_THRESHOLD: how much freed memory is kept, and in pieces up to what size."""
_NORMS = {"LlamaRMSNorm", "MistralRMSNorm", "Qwen2RMSNorm", "Qwen3RMSNorm", "Phi3RMSNorm"}


def cpu_kernels(model: nn.Module) -> list[tuple[nn.Module, Kernel]]:
    """Modules and their stand-ins."""
    if not all(weight.is_cpu for weight in model.parameters()):
        return []
    _reuse_freed_memory()
    kernels: list[tuple[nn.Module, Kernel]] = []
    maps = []
    for module in cast(Iterator[Any], model.modules()):
        kind = type(module).__name__
        if kind in _NORMS:
            kernels.append((module, partial(_normalized, module)))
        elif kind in {"Linear", "Conv1D"} and _is_native(module.weight.dtype):
            maps.append((module, module.weight if kind == "Linear" else module.weight.T))
    packs = 2 * sum(weight.nbytes for _, weight in maps) <= PACKED_BYTES
    return kernels + [(module, _Linear(weight, module.bias, packs)) for module, weight in maps]


def _reuse_freed_memory() -> None:
    """glibc hands each block's activations back to the system, and touching them anew takes a tenth of a pass."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOPT.items():
            ctypes.CDLL(None).mallopt(option, size)


def _is_native(dtype: torch.dtype) -> bool:
    has = {torch.bfloat16: torch.cpu._is_avx512_bf16_supported(), torch.float32: torch.cpu._is_avx2_supported()}
    return has.get(dtype, False) and torch.backends.mkldnn.is_available()


@dataclass
class _Linear:
    """A linear map through oneDNN, whose float32 products are twice as quick as torch's default on AMD processors.

    Unless a weight is packed, each product lays it out anew.
    """

    weight: Tensor
    bias: Tensor | None
    packs: bool

    @cached_property
    def forward(self) -> Tensor:
        return self._laid_out(self.weight)

    @cached_property
    def backward(self) -> Tensor:
        return self._laid_out(self.weight.T)

    def _laid_out(self, weight: Tensor) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 256) if self.packs else weight

    def __call__(self, x: Tensor) -> Tensor:
        return _Product.apply(x, self) if x.requires_grad else _product(x, self.forward, self.bias)


def _product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, linear: _Linear) -> Tensor:
        context.linear = linear
        return linear(x.detach())

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        return _product(slope, context.linear.backward), None


def _normalized(module: Any, x: Tensor) -> Tensor:
    return _RootMeanSquare.apply(x, module.variance_epsilon) * module.weight


class _RootMeanSquare(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, epsilon: float) -> Tensor:
        wide = x.to(torch.float32, copy=True)
        scale = (torch.linalg.vector_norm(wide, dim=-1, keepdim=True).square() / x.shape[-1] + epsilon).rsqrt()
        unit = wide.mul_(scale).to(x.dtype)
        context.save_for_backward(unit, scale.to(x.dtype))
        return unit

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        unit, scale = context.saved_tensors
        along = (slope * unit).sum(-1, keepdim=True) / -unit.shape[-1]
        return (unit * along).add_(slope).mul_(scale), None
