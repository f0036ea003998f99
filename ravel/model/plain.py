"""The plain path: whole sequences through the whole model, with one hook. It keeps nothing."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ravel.model.runner import Runner
from ravel.model.table import send
from ravel.model.tree import NONE, Nodes


class PlainRunner(Runner):
    def states(self, nodes: Nodes) -> Tensor:
        return torch.cat([hidden for _, [hidden] in self.outputs(nodes, [self.layer])])

    @torch.no_grad()
    def outputs(self, nodes: Nodes, layers: Sequence[int]) -> Iterator[tuple[Nodes, list[Tensor]]]:
        for part, _, tokens, at in self._batches(nodes):
            yield part, self.network.outputs_of(layers, at, tokens)

    def logits(self, nodes: Nodes) -> Iterator[tuple[Nodes, Tensor]]:
        for part, paths, tokens, at in self._batches(nodes):
            # The donors' states come first: finding them runs the model, which must not happen inside its own hook.
            donors = np.setdiff1d(self.tree["donor"][self.tree.lineage(part)], [NONE])
            states = self.states(donors) if len(donors) else torch.empty(0)
            edit = partial(self._edit, paths, donors, states)
            with self.network.editing(max(self.layer, 0), edit), self.network.reading(*at):
                logits = self.network(tokens)[0]
            yield part, logits

    def _edit(self, paths: Nodes, donors: Nodes, states: Tensor, hidden: Tensor) -> Tensor:
        rows = self._patched(hidden.flatten(0, 1), paths.ravel(), lambda wanted: states[donors.searchsorted(wanted)])
        return rows.view_as(hidden)

    def _batches(self, nodes: Nodes) -> Iterator[tuple[Nodes, Nodes, Tensor, tuple[Nodes, Nodes]]]:
        """Rows padded on the right, which a causal model needs no mask or position ids for."""
        self._check_length(nodes)
        depth = self.tree["depth"]
        size = max(1, 4 * self.budget.tokens // (depth[nodes].max() + 1))
        for start in range(0, len(nodes), size):
            part = nodes[start : start + size]
            paths = self.tree.paths(part)
            tokens = send(self.tree["token"][paths], self.network.device)
            yield part, paths, tokens, (np.arange(len(part)), depth[part])
