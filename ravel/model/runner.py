"""What both ways of running a tree have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ravel.errors import RavelError
from ravel.model.surgery import Network
from ravel.model.table import send
from ravel.model.tree import NONE, Nodes, Tree

Swap = Callable[[Tensor, Tensor], Tensor]
"""From a fork's own states and its donor's, as float32 rows, to the patched states."""

T = TypeVar("T")


@dataclass
class Budget:
    memory: int
    """Bytes for what a runner keeps."""
    tokens: int
    """Tokens in one pass. Halved whenever the device runs out of memory."""


class Runner(ABC):
    """Runs the nodes of its tree, with the forks patched at the output of block `layer`."""

    def __init__(self, network: Network, budget: Budget, layer: int) -> None:
        self.network, self.budget, self.layer = network, budget, layer
        self.tree = Tree()
        self.swap: Swap = lambda base, _: base
        config, itemsize = network.config, network.module.dtype.itemsize
        heads = config.num_attention_heads
        shared = getattr(config, "num_key_value_heads", None) or heads
        self.state_bytes = config.hidden_size * itemsize
        self.key_value_bytes = (
            2 * shared * (getattr(config, "head_dim", None) or config.hidden_size // heads) * itemsize
        )

    @abstractmethod
    def states(self, nodes: Nodes) -> Tensor:
        """The layer's output at unpatched nodes."""

    @abstractmethod
    def outputs(self, nodes: Nodes, layers: Sequence[int]) -> Iterator[tuple[Nodes, list[Tensor]]]:
        """Pass by pass: some of the distinct, sorted, unpatched nodes, and their states at layers up to this one."""

    @abstractmethod
    def logits(self, nodes: Nodes) -> Iterator[tuple[Nodes, Tensor]]:
        """Pass by pass: some of the distinct, sorted nodes, in order, and their next-token logits."""

    def prepare(self, nodes: Nodes) -> None:  # noqa: B027
        """Do the work for patched nodes that no swap changes."""

    def kept(self) -> dict[str, Tensor]:
        """What has been computed so far."""
        return {}

    def restore(self, kept: dict[str, Tensor]) -> None:  # noqa: B027
        """Take over what a runner with an equal tree has `kept`."""

    def rewind(self, size: int) -> None:
        """Drop all but the tree's first nodes."""
        self.tree.truncate(size)

    def forget(self, everything: bool = False) -> None:  # noqa: B027
        """Drop what depends on the swap, or all that is kept."""

    @property
    def room(self) -> int:
        """How many new nodes one request may bring."""
        return max(1, self.budget.memory // (8 * len(self.network.blocks) * self.key_value_bytes))

    def recovering(self, work: Callable[[], T]) -> T:
        """Do work that can start over, with less at a time whenever the device runs out of memory."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError:
                if self.budget.tokens <= 16:
                    raise RavelError("out of device memory even with the smallest batch") from None
            self.budget.tokens //= 2
            self.budget.memory //= 2
            self.forget(everything=True)

    @torch.no_grad()
    def predict(self, nodes: Nodes) -> tuple[Nodes, NDArray[np.bool_]]:
        """The greedy token after each node, and whether it leads the runner-up by more than rounding."""
        distinct, back = np.unique(nodes, return_inverse=True)
        best = self.recovering(lambda: [_best(logits) for _, logits in self.logits(distinct)])
        tokens, clear = (torch.cat(part).cpu().numpy()[back] for part in zip(*best, strict=True))
        if (tokens == NONE).any():
            raise RavelError(
                "the model's logits are NaN: the featurizer gave NaN or huge values, or the model overflowed in "
                f"{self.network.module.dtype}; check the featurizer or use float32"
            )
        return tokens, clear

    def _check_length(self, nodes: Nodes) -> None:
        length, limit = self.tree["depth"][nodes].max() + 1, getattr(self.network.config, "max_position_embeddings", 0)
        if length > (limit or np.inf):
            raise RavelError(f"a prompt and its answer have {length} tokens, and the model reads at most {limit}")

    def _patched(self, hidden: Tensor, nodes: Nodes, donors: Callable[[Nodes], Tensor]) -> Tensor:
        """The rows of `hidden`, one per node, with the swap applied at the forks."""
        donor = np.where(nodes == NONE, NONE, self.tree["donor"][nodes])
        forks = np.flatnonzero(donor != NONE)
        if not len(forks):
            return hidden
        at, home = send(forks, hidden.device), self.network.device
        swapped = self.swap(hidden[at].to(home, torch.float32), donors(donor[forks]).to(home, torch.float32))
        return hidden.index_copy(0, at, swapped.to(hidden))


def _best(logits: Tensor, block: int = 128) -> tuple[Tensor, Tensor]:
    # A CPU finds a maximum many times faster than its index, so only the two best blocks of a row are searched.
    if padding := -logits.shape[1] % block + block * (logits.shape[1] <= block):
        logits = torch.nn.functional.pad(logits, (0, padding), value=-torch.inf)
    blocks = logits.unflatten(1, (-1, block))
    chosen = blocks.amax(2).float().sort(dim=1, descending=True, stable=True).indices[:, :2]
    near = blocks.take_along_dim(chosen[..., None], 1).flatten(1).float()
    first, second = near.topk(2).values.T
    clear = first - second > 2 * torch.finfo(logits.dtype).eps * first.abs()
    return (chosen[:, 0] * block + near[:, :block].argmax(1)).masked_fill(first.isnan(), NONE), clear
