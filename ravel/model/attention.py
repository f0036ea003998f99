"""Attention for tree nodes packed into one row: each attends to its ancestors, kept or in the same pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import AttentionInterface

from ravel.model.surgery import Stop, replaced
from ravel.model.table import Table, send
from ravel.model.tree import NONE, Nodes

TILE = 16
"""Neighbouring nodes share most ancestors, so this many at a time attend to the union of theirs, under a mask."""

_NAME = "ravel_tree"
_current: ContextVar["TreeAttention"] = ContextVar(_NAME)
AttentionInterface.register(_NAME, lambda *args, **kwargs: _current.get()(*args, **kwargs))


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
        self._distance = distance.reshape(len(keys), 1, 1, TILE, -1)
        self._keeps = not torch.is_grad_enabled()
        if self._keeps:
            self._indices = table.assign(nodes), table.slots(keys.ravel())
        else:
            past = np.setdiff1d(keys, nodes)
            place = np.empty(len(tree), np.int64)
            place[np.concatenate([nodes, past])] = np.arange(len(nodes) + len(past))
            self._indices = table.slots(past), place[keys.ravel()]
        self._sent: dict[tuple[torch.device, int | None], tuple[Tensor, ...]] = {}

    @contextmanager
    def installed(self, config: Any) -> Iterator[None]:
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
        slots, gather, bias = self._on(query.device, sliding_window, heads // shared)
        state = torch.cat([key[0].transpose(0, 1), value[0].transpose(0, 1)], -1)
        if self._keeps:
            state = self.table.write(module.layer_idx, slots, state)
        elif len(slots):
            state = torch.cat([state, self.table.columns[module.layer_idx].index_select(0, slots)])
        if module.layer_idx == self.stop_at:
            raise Stop
        tiles = len(bias)
        state = state.index_select(0, gather).unflatten(0, (tiles, -1)).transpose(1, 2)
        rows = (
            pad(query[0].transpose(0, 1), (0, 0, 0, 0, 0, self._padding)) if self._padding else query[0].transpose(0, 1)
        )
        rows = rows.reshape(tiles, TILE, shared, -1, size).permute(0, 2, 3, 1, 4).flatten(2, 3)
        mixed = _attend(rows, state[..., :size], state[..., size:], bias, scaling or size**-0.5, softcap)
        mixed = mixed.unflatten(2, (-1, TILE)).permute(0, 3, 1, 2, 4)
        return mixed.reshape(1, tiles * TILE, heads, -1)[:, :count], None

    def _on(self, device: torch.device, window: int | None, group: int) -> tuple[Tensor, ...]:
        if (device, window) not in self._sent:
            bias = np.where(self._distance < (window or np.inf), np.float32(0), np.float32(-np.inf))
            *indices, tile = (send(array, device) for array in (*self._indices, bias))
            self._sent[device, window] = *indices, tile.expand(-1, -1, group, -1, -1).flatten(2, 3)
        return self._sent[device, window]


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scale: float, softcap: float | None) -> Tensor:
    # The fused kernel has no soft cap, and on a CPU its backward pass is far slower than float32 products.
    if not softcap and not (query.requires_grad and query.is_cpu):
        return scaled_dot_product_attention(query, key, value, bias if query.is_cpu else bias.to(query), scale=scale)
    wide = [x.to(torch.float32, memory_format=torch.contiguous_format) for x in (query, key, value)]
    scores = wide[0] @ wide[1].mT
    scores = torch.tanh(scores * (scale / softcap)) * softcap + bias if softcap else bias.add(scores, alpha=scale)
    return (scores.softmax(-1) @ wide[2]).to(query.dtype)
