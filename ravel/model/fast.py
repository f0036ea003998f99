"""The least-work path: each node runs once through each block, and what no swap can change is kept."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ravel.model.attention import TreeAttention, lay_out
from ravel.model.graphs import Graphs, bucket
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
            self._graphs = Graphs() if self.network.can_record else None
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
            tokens, depths, read, *layout = self._inputs(self._lower, part, rows)
            with self._pass(self._lower, layout, self.layer, read):
                found = self.network.outputs_of(layers, (0, rows), tokens, position_ids=depths)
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
        hidden = torch.empty(0)
        if self.layer >= 0:
            hidden = self._patched(self._states_at(self.tree["twin"][nodes]), nodes, self._states_at)
        if not (self._graphs and hidden.requires_grad):
            return self._upper_pass(hidden, *self._inputs(self._upper, nodes, read))
        hidden = pad(hidden, (0, 0, 0, bucket(len(nodes)) - len(nodes)))
        inputs = [hidden, *self._inputs(self._upper, nodes, read, bucket)]
        return self._graphs.run(self._upper_pass, inputs, list(self._upper.columns.values()))[: len(read)]

    def _upper_pass(
        self, hidden: Tensor, tokens: Tensor, depths: Tensor, read: Tensor, *layout: Tensor
    ) -> Tensor | None:
        network, last = self.network, len(self.network.blocks) - 1
        with (
            network.starting_after(self.layer, hidden[None]),
            self._pass(self._upper, layout, last, read) as attention,
            network.reading(0, read.to(network.head.weight.device)),
        ):
            logits = network(tokens, position_ids=depths).squeeze(0)
            if attention.calls != last - self.layer:
                raise NotImplementedError("its blocks do not all attend through the attention interface")
            return logits if len(read) else None
        return None

    @contextmanager
    def _pass(self, table: Table, layout: Sequence[Tensor], last: int, read: Tensor) -> Iterator[TreeAttention]:
        """Ready the model for nodes of which only `read` are needed past block `last`'s keys and values."""
        network, attention = self.network, TreeAttention(table, layout, stop_at=None if len(read) else last)
        with attention.installed(network.config), network.tuned(), network.pruning(last, read), suppress(Stop):
            yield attention

    def _inputs(self, table: Table, nodes: Nodes, read: Nodes, grown: Callable[[int], int] = int) -> list[Tensor]:
        """Tokens, positions, `read` and the attention's layout. The padding of `read` points at that of the nodes."""
        padded = np.resize(nodes, (1, grown(len(nodes))))
        read = np.pad(read, (0, grown(len(read)) - len(read)), constant_values=len(nodes))
        arrays = [self.tree["token"][padded], self.tree["depth"][padded], read, *lay_out(table, nodes, grown)]
        return [send(array, self.network.device) for array in arrays]
