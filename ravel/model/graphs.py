"""CUDA graphs. A training step is thousands of small kernels, which a GPU runs quicker than Python starts them."""

from collections.abc import Callable, Hashable
from typing import Any

import torch
from torch import Tensor


def bucket(size: int) -> int:
    """The next larger of 2, 3, 4, 6, 8, 12 and so on, so that few shapes recur. Nothing stays nothing."""
    step = 1 << max(0, size.bit_length() - 2)
    return size and (size // step + 1) * step


class Graphs:
    """Records a function and its backward pass once per shape of the inputs, and replays them.

    The graphs share their memory, so each result must be back-propagated before the next call.
    """

    def __init__(self) -> None:
        self._pool = torch.cuda.graph_pool_handle()
        self._known: dict[Hashable, Any] = {}

    def run(self, function: Callable[..., Any], inputs: list[Tensor], reads: list[Tensor]) -> Any:
        """`function(*inputs)`. It may also read the tensors `reads`, whose addresses a graph holds."""
        key = *(x.shape for x in inputs), *(x.data_ptr() for x in reads)
        if key not in self._known:
            samples = tuple(x.detach().clone().requires_grad_(x.requires_grad) for x in inputs)
            waits = _waits_for_the_gpu(function, samples)
            self._known[key] = (
                None if waits else torch.cuda.make_graphed_callables(function, samples, 1, pool=self._pool)
            )
        return (self._known[key] or function)(*inputs)


def _waits_for_the_gpu(function: Callable[..., Any], inputs: tuple[Tensor, ...]) -> bool:
    """Such a function, as in a mixture of experts, cannot be recorded."""
    before = torch.cuda.get_sync_debug_mode()
    torch.cuda.set_sync_debug_mode("error")
    try:
        function(*inputs)
    except RuntimeError:
        return True
    finally:
        torch.cuda.set_sync_debug_mode(before)
    return False
