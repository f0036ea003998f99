"""Token sequences as a tree, so that what they share is one node and is computed once."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.int64]
NONE = -1
_NODE = np.dtype([(name, np.int64) for name in ("token", "parent", "depth", "twin", "donor")])


class Tree:
    """A node is a token after its ancestors, and always has a higher number than they do.

    A *fork* is a copy of a node whose state is patched from a *donor* node. A fork and its descendants each have a
    *twin*, the unpatched node with the same text; every other node is its own twin.
    """

    def __init__(self) -> None:
        self._rows: list[tuple[int, int, int, int, int]] = []
        self._children: dict[tuple[int, int, int], int] = {}
        self._array = np.empty(0, _NODE)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, field: str) -> Nodes:
        if len(self._array) < len(self):
            self._array = np.concatenate([self._array, np.array(self._rows[len(self._array) :], _NODE)])
        return self._array[field]

    def add(self, tokens: Iterable[int], node: int = NONE) -> int:
        """The node that ends `tokens`, when they follow `node`."""
        for token in tokens:
            child = self._children.get((node, token, NONE))
            if child is None:
                patched = node != NONE and self._rows[node][3] != node
                twin = self.add([token], self._rows[node][3]) if patched else len(self)
                child = self._new(token, node, twin, NONE)
            node = child
        return node

    def add_all(self, sequences: Sequence[list[int]]) -> Nodes:
        """The end of each sequence. Nodes run in the order of their numbers, so sorting keeps relatives together."""
        ends = np.empty(len(sequences), np.int64)
        for i in sorted(range(len(sequences)), key=sequences.__getitem__):
            ends[i] = self.add(sequences[i])
        return ends

    def fork(self, node: int, donor: int) -> int:
        token, parent, *_ = self._rows[node]
        known = self._children.get((parent, token, donor))
        return self._new(token, parent, node, donor) if known is None else known

    def truncate(self, size: int) -> None:
        while len(self) > size:
            self._rows.pop()
            self._children.popitem()
        self._array = self._array[:size]

    def _new(self, token: int, parent: int, twin: int, donor: int) -> int:
        node = self._children[parent, token, donor] = len(self)
        self._rows.append((token, parent, 0 if parent == NONE else self._rows[parent][2] + 1, twin, donor))
        return node

    def paths(self, nodes: Nodes) -> Nodes:
        """A row per node: its sequence from the first token to itself, padded on the right with NONE."""
        parent, depth = self["parent"], self["depth"]
        paths = np.full((len(nodes), depth[nodes].max() + 1), NONE)
        rows = np.arange(len(nodes))
        while len(nodes):
            paths[rows, depth[nodes]] = nodes
            going = depth[nodes] > 0
            rows, nodes = rows[going], parent[nodes[going]]
        return paths

    def lineage(self, nodes: Nodes) -> Nodes:
        """The nodes and all their ancestors, in order."""
        seen = np.zeros(len(self), bool)
        while len(nodes):
            seen[nodes] = True
            nodes = self["parent"][nodes]
            nodes = nodes[(nodes != NONE) & ~seen[nodes]]
        return np.flatnonzero(seen)

    def depth_first(self, nodes: Nodes) -> Nodes:
        return nodes[np.lexsort(self.paths(nodes).T[::-1])]

    def is_patched(self, nodes: Nodes) -> NDArray[np.bool_]:
        return self["twin"][nodes] != nodes
