"""Tensors kept per tree node, within a memory budget."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ravel.model.tree import NONE, Nodes, Tree


def send(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=True)


def _empty(count: int, like: Tensor) -> Tensor:
    if not like.is_cpu:
        return like.new_empty(count, *like.shape[1:])
    # NumPy asks for huge pages, which are several times cheaper to touch for the first time.
    return torch.from_numpy(np.empty(count * like[0].nbytes, np.uint8)).view(like.dtype).view(count, *like.shape[1:])


class Table:
    """Gives nodes rows ("slots") in a tensor per column. Whoever finds a node missing computes it again.

    A full table frees its newer half only. Passes over the same nodes are the rule, and under a policy that frees
    the oldest, each would miss everything.
    """

    def __init__(self, tree: Tree, capacity: int) -> None:
        self.tree, self.capacity = tree, capacity
        self.columns: dict[int, Tensor] = {}
        self._slots = np.empty(0, np.int64)
        self._owners = np.empty(0, np.int64)

    def slots(self, nodes: Nodes) -> Nodes:
        if len(self._slots) < len(self.tree):
            self._slots = np.pad(self._slots, (0, 2 * len(self.tree) - len(self._slots)), constant_values=NONE)
        return self._slots[nodes]

    def missing(self, nodes: Nodes) -> Nodes:
        """Those of the nodes that are not kept, once there is room for them."""
        if np.count_nonzero(self._owners != NONE) + np.count_nonzero(self.slots(nodes) == NONE) > self.capacity:
            self._free(np.arange(len(self._owners)) >= self.capacity // 2)
        return nodes[self.slots(nodes) == NONE]

    def assign(self, nodes: Nodes) -> Nodes:
        """The slots of distinct nodes, new ones where needed."""
        new = nodes[self.slots(nodes) == NONE]
        short = len(new) - int(np.count_nonzero(self._owners == NONE))
        if short > 0:
            more = max(short, min(2 * len(self.tree), self.capacity - len(self._owners)))
            self._owners = np.pad(self._owners, (0, more), constant_values=NONE)
        free = np.flatnonzero(self._owners == NONE)[: len(new)]
        self._owners[free], self._slots[new] = new, free
        return self._slots[nodes]

    def write(self, column: int, slots: Tensor, rows: Tensor) -> Tensor:
        """Store rows, and return the whole column."""
        old = self.columns.get(column, rows[:0])
        if len(old) < len(self._owners):
            self.columns[column] = _empty(len(self._owners), rows)
            self.columns[column][: len(old)] = old
        return self.columns[column].index_copy_(0, slots, rows)

    def kept(self) -> dict[str, Tensor]:
        used = np.flatnonzero(self._owners != NONE).max(initial=NONE) + 1
        return {"owners": torch.from_numpy(self._owners)} | {str(i): rows[:used] for i, rows in self.columns.items()}

    def restore(self, kept: dict[str, Tensor]) -> None:
        self.columns = {int(i): rows for i, rows in kept.items() if i != "owners"}
        self._owners, self._slots = kept["owners"].numpy().copy(), np.full(len(self.tree), NONE)
        used = np.flatnonzero(self._owners != NONE)
        self._slots[self._owners[used]] = used

    def forget_patched(self) -> None:
        self._free(self.tree.is_patched(self._owners))

    def forget_from(self, node: int) -> None:
        self._free(self._owners >= node)

    def _free(self, which: NDArray[np.bool_]) -> None:
        which = which & (self._owners != NONE)
        self._slots[self._owners[which]] = NONE
        self._owners[which] = NONE
