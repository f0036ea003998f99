"""Attention for tree nodes packed into one row: each attends to its ancestors, kept or in the same pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ravel.model.surgery import Stop, replaced
from ravel.model.table import Table, send
from ravel.model.tree import NONE, Nodes

TILE = 32
"""Neighbouring nodes share most ancestors, so this many at a time attend to the union of theirs, under a mask."""

_NAME = "ravel_tree"
_current: ContextVar["TreeAttention"] = ContextVar(_NAME)


def _attention(*args: Any, **kwargs: Any) -> tuple[Tensor, None]:
    return _current.get()(*args, **kwargs)


class TreeAttention:
    """The attention of one pass over distinct nodes. Keys and values enter the table, unless they carry gradients."""

    def __init__(self, table: Table, nodes: Nodes, stop_at: int | None = None) -> None:
        tree, self.table, self.stop_at = table.tree, table, stop_at
        self.calls = 0
        self._padding = -len(nodes) % TILE
        paths = tree.paths(np.pad(nodes, (0, self._padding), mode="edge"))
        query, depth = np.nonzero(paths != NONE)
        entries, entry = np.unique(query // TILE * len(tree) + paths[query, depth], return_inverse=True)
        tile, ancestor = np.divmod(entries, len(tree))
        column = np.arange(len(entries)) - np.searchsorted(tile, tile)
        keys = np.full((len(paths) // TILE, -(-(column.max() + 1) // 16) * 16), nodes[0])
        keys[tile, column] = ancestor
        distance = np.full((len(paths), keys.shape[1]), np.inf, np.float32)
        distance[query, column[entry]] = np.count_nonzero(paths != NONE, axis=1)[query] - 1 - depth
        self._distance = distance.reshape(len(keys), 1, TILE, 1, -1)
        self._keeps = not torch.is_grad_enabled()
        if self._keeps:
            self._slots, self._rows = table.assign(nodes), table.slots(keys)
        else:
            past = np.setdiff1d(keys, nodes)
            place = np.empty(len(tree), np.int64)
            place[np.concatenate([nodes, past])] = np.arange(len(nodes) + len(past))
            self._slots, self._rows = table.slots(past), place[keys]
        self._sent: dict[object, tuple[Tensor, Tensor, Tensor]] = {}

    @contextmanager
    def installed(self, config: Any) -> Iterator[None]:
        from transformers import AttentionInterface

        AttentionInterface.register(_NAME, _attention)
        token = _current.set(self)
        try:
            with replaced(config, "_attn_implementation_internal", _NAME):
                yield
        finally:
            _current.reset(token)

    def __call__(
        self,
        module: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        attention_mask: object,
        scaling: float | None = None,
        softcap: float | None = None,
        sliding_window: int | None = None,
        **_: object,
    ) -> tuple[Tensor, None]:
        self.calls += 1
        (_batch, heads, count, size), shared = query.shape, key.shape[1]
        slots, gather, bias = self._on(query, shared, sliding_window)
        states = [
            self._with_past(2 * module.layer_idx + i, x.squeeze(0).transpose(0, 1), slots)
            for i, x in enumerate((key, value))
        ]
        if module.layer_idx == self.stop_at:
            raise Stop
        keys, values = (x.flatten(0, 1).index_select(0, gather).unflatten(0, (len(bias), -1)) for x in states)
        rows = query.squeeze(0).transpose(0, 1)
        rows = pad(rows, (0, 0, 0, 0, 0, self._padding)) if self._padding else rows
        rows = rows.reshape(-1, TILE, shared, heads // shared * size).transpose(1, 2).reshape(len(bias), -1, size)
        mixed = _attend(rows, keys, values, bias, scaling or size**-0.5, softcap)
        mixed = (
            mixed.view(len(bias) // shared, shared, TILE, -1)
            .transpose(1, 2)
            .reshape(1, count + self._padding, heads, -1)
        )
        return mixed[:, :count] if self._padding else mixed, None

    def _with_past(self, column: int, new: Tensor, slots: Tensor) -> Tensor:
        if self._keeps:
            return self.table.write(column, slots, new)
        return torch.cat([new, self.table.columns[column].index_select(0, slots)]) if len(slots) else new

    def _on(self, query: Tensor, shared: int, window: int | None) -> tuple[Tensor, Tensor, Tensor]:
        """The slots; per tile and key head, the rows to gather; and the mask. Made once for all like blocks."""
        kind = query.device, query.shape[1], shared, window
        if kind not in self._sent:
            gather = (self._rows[:, None] * shared + np.arange(shared)[:, None]).ravel()
            hidden = send(self._distance >= (window or np.inf), query.device)
            bias = query.new_zeros(hidden.shape).masked_fill(hidden, -torch.inf)
            bias = bias.expand(-1, shared, -1, query.shape[1] // shared, -1).flatten(2, 3).flatten(0, 1)
            self._sent[kind] = send(self._slots, query.device), send(gather, query.device), bias
        return self._sent[kind]


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scale: float, softcap: float | None) -> Tensor:
    # On tiles this small, plain products beat the CPU's fused kernel twofold, and its backward pass by more.
    if softcap:
        return (torch.tanh(query @ key.mT * (scale / softcap)) * softcap + bias).softmax(-1) @ value
    return torch.baddbmm(bias, query, key.mT, alpha=scale).softmax(-1) @ value
