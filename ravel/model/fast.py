"""The least-work path: each node runs once through each block, and what no swap can change is kept."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import numpy as np
import torch
from torch import Tensor

from ravel.model.attention import TreeAttention
from ravel.model.runner import Budget, Runner
from ravel.model.surgery import Network, Stop
from ravel.model.table import Table, send
from ravel.model.tree import Nodes


class FastRunner(Runner):
    """The *lower* blocks, up to the layer, see twins only. The *upper* blocks start from the lower ones' output."""

    def __init__(self, network: Network, budget: Budget, layer: int) -> None:
        super().__init__(network, budget, layer)
        self.forget(everything=True)

    def forget(self, everything: bool = False) -> None:
        if everything:
            memory, depth = self.budget.memory, len(self.network.blocks)
            capacity = 3 * memory // (4 * depth * self.key_value_bytes)
            self._lower, self._upper = Table(self.tree, capacity), Table(self.tree, capacity)
            self._states = Table(self.tree, memory // (4 * self.state_bytes))
        self._upper.forget_patched()

    @property
    def _tables(self) -> dict[str, Table]:
        return {"lower": self._lower, "upper": self._upper, "states": self._states}

    def kept(self) -> dict[str, Tensor]:
        return {name + key: rows for name, table in self._tables.items() for key, rows in table.kept().items()}

    def restore(self, kept: dict[str, Tensor]) -> None:
        for name, table in self._tables.items():
            table.restore({key.removeprefix(name): rows for key, rows in kept.items() if key.startswith(name)})

    def rewind(self, size: int) -> None:
        for table in self._tables.values():
            table.forget_from(size)
        super().rewind(size)

    def states(self, nodes: Nodes) -> Tensor:
        self._keep_states(nodes)
        return self._states_at(nodes)

    @torch.no_grad()
    def outputs(self, nodes: Nodes, layers: Sequence[int]) -> Iterator[tuple[Nodes, list[Tensor]]]:
        self._check_length(nodes)
        for part in self._passes(np.union1d(self._lower.missing(self.tree.lineage(nodes)), nodes)):
            rows, found = np.flatnonzero(np.isin(part, nodes)), []
            with self._pass(self._lower, part, self.layer, rows):
                found = self.network.outputs_of(layers, (0, rows), **self._inputs(part))
            if len(rows):
                yield part[rows], found

    @torch.no_grad()
    def prepare(self, nodes: Nodes) -> None:
        lineage = self.tree.lineage(nodes)
        patched = self.tree.is_patched(lineage)
        todo = self._upper.missing(lineage)
        todo = todo[~self.tree.is_patched(todo)]
        self._keep_inputs(np.union1d(todo, lineage[patched]))
        for part in self._passes(todo):
            self._run_upper(part, part[:0])

    def logits(self, nodes: Nodes) -> Iterator[tuple[Nodes, Tensor]]:
        self._check_length(nodes)
        if self.tree.is_patched(nodes).all():
            self.prepare(nodes)
        if torch.is_grad_enabled():
            yield from self._differentiable(nodes)
            return
        todo = np.union1d(self._upper.missing(self.tree.lineage(nodes)), nodes)
        self._keep_inputs(todo)
        for part in self._passes(todo):
            read = np.flatnonzero(np.isin(part, nodes))
            if (logits := self._run_upper(part, read)) is not None:
                yield part[read], logits

    def _differentiable(self, nodes: Nodes) -> Iterator[tuple[Nodes, Tensor]]:
        """Passes that each hold all the patched ancestors of their nodes, so that gradients reach the forks."""
        passes = math.ceil(self.tree.is_patched(self.tree.lineage(nodes)).sum() / self.budget.tokens)
        for group in np.array_split(nodes, min(len(nodes), passes)):
            part = self.tree.lineage(group)
            part = self.tree.depth_first(part[self.tree.is_patched(part)])
            logits = self._run_upper(part, np.argsort(part)[np.isin(np.sort(part), group)])
            assert logits is not None
            yield group, logits

    def _passes(self, nodes: Nodes) -> list[Nodes]:
        size = self.budget.tokens
        return np.split(nodes, range(size, len(nodes) - size // 2, size)) if len(nodes) else []

    def _keep_inputs(self, nodes: Nodes) -> None:
        if self.layer >= 0:
            donors = self.tree["donor"][nodes]
            self._keep_states(np.concatenate([self.tree["twin"][nodes], donors[donors >= 0]]))

    def _keep_states(self, nodes: Nodes) -> None:
        if len(wanted := self._states.missing(np.unique(nodes))):
            for part, [hidden] in self.outputs(wanted, [self.layer]):
                self._states.write(0, send(self._states.assign(part), hidden.device), hidden)

    def _states_at(self, nodes: Nodes) -> Tensor:
        states = self._states.columns[0]
        return states.index_select(0, send(self._states.slots(nodes), states.device))

    def _run_upper(self, nodes: Nodes, read: Nodes) -> Tensor | None:
        """One pass, and its logits at the positions `read`, if there are any."""
        network, last = self.network, len(self.network.blocks) - 1
        with ExitStack() as stack:
            if self.layer >= 0:
                hidden = self._patched(self._states_at(self.tree["twin"][nodes]), nodes, self._states_at)
                stack.enter_context(network.starting_after(self.layer, hidden[None]))
            attention = stack.enter_context(self._pass(self._upper, nodes, last, read))
            stack.enter_context(network.reading(0, send(read, network.head.weight.device)))
            logits = network(**self._inputs(nodes)).squeeze(0)
            if attention.calls != last - self.layer:
                raise NotImplementedError("its blocks do not all attend through the attention interface")
            return logits if len(read) else None
        return None

    @contextmanager
    def _pass(self, table: Table, nodes: Nodes, last: int, read: Nodes) -> Iterator[TreeAttention]:
        """Ready the model for nodes of which only `read` are needed past block `last`'s keys and values."""
        network, attention = self.network, TreeAttention(table, nodes, stop_at=None if len(read) else last)
        with attention.installed(network.config), network.tuned(), network.pruning(last, read), suppress(Stop):
            yield attention

    def _inputs(self, nodes: Nodes) -> dict[str, Tensor]:
        tokens, depths = (send(self.tree[field][nodes][None], self.network.device) for field in ("token", "depth"))
        return {"tokens": tokens, "position_ids": depths}
