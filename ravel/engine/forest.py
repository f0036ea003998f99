"""A table of pairs as nodes of one tree of tokens."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ravel.model.greedy import batches
from ravel.model.load import Model
from ravel.model.tree import Nodes
from ravel.text import fill

T = TypeVar("T")


class Forest:
    """Per pair: the base's `sites`, the source's `donors`, and the `ends` of the patched prompts."""

    def __init__(self, model: Model, pairs: pd.DataFrame, layer: int) -> None:
        self._tokenizer, self._pairs = model.tokenizer, pairs
        self._has_sites = self._has_all = False
        self.runner = model.runner(layer)
        tree = self.runner.tree
        bases = model.tokenizer.locate(pairs["base_template"], pairs["base_entity"])
        self.donors = self.plant(pairs["source_template"], pairs["source_entity"])
        self.sites, self.ends = np.empty((2, len(pairs)), np.int64)
        for i in sorted(range(len(pairs)), key=bases.__getitem__):
            tokens, site, _ = bases[i]
            self.sites[i] = node = tree.add(tokens[: site + 1])
            self.ends[i] = tree.add(tokens[site + 1 :], tree.fork(node, int(self.donors[i])))
        self.costs = tree["depth"][self.ends] - tree["depth"][self.sites] + 8

    def plant(self, templates: Iterable[str], entities: Iterable[str]) -> Nodes:
        """The site of each entity in its template."""
        return self.runner.tree.add_all([p.tokens[: p.site + 1] for p in self._tokenizer.locate(templates, entities)])

    def states(self, nodes: Nodes) -> Tensor:
        """The layer's output at unpatched nodes, in float32."""
        self._prepare_sites()
        return torch.cat(list(self._in_parts(self.runner.states, nodes))).to(self.runner.network.device, torch.float32)

    @cached_property
    def steps(self) -> list[list[np.ndarray]]:
        """For the base answers, then the source answers, per pair: rows of a node and the token due after it."""
        prompts = list(map(fill, self._pairs["base_template"], self._pairs["base_entity"]))
        add = self.runner.tree.add
        return [
            [
                np.array([(add(answer[:i], end), token) for i, token in enumerate(answer)])
                for end, answer in zip(self.ends.tolist(), self._tokenizer.answers(prompts, texts), strict=True)
            ]
            for texts in (self._pairs["base_answer"].tolist(), self._pairs["source_answer"].tolist())
        ]

    def prepare(self, kept: dict[str, Tensor] | None = None) -> None:
        """Do all the work that no featurizer changes, or take it from the `runner.kept()` of an equal forest."""
        if self._has_all:
            return
        lasts = np.array([[step[-1, 0] for step in side] for side in self.steps]).T[self.ends.argsort(kind="stable")]
        if kept is None:
            self._prepare_sites()
            deque(self._in_parts(self.runner.prepare, lasts.ravel()), 0)
        else:
            self.runner.restore(kept)
        self._has_sites = self._has_all = True

    @contextmanager
    def rewound(self) -> Iterator[None]:
        """Afterwards, drop the nodes that the block generated, so that they cannot change how later work rounds."""
        size = len(self.runner.tree)
        yield
        self.runner.rewind(size)

    def _prepare_sites(self) -> None:
        # A node's rounding depends on the nodes that share its pass. So all are computed at once, in a fixed order,
        # and a fit gives the same bits whichever fits came before it.
        if not self._has_sites:
            deque(self._in_parts(self.runner.states, np.union1d(self.sites, self.donors)), 0)
        self._has_sites = True

    def _in_parts(self, work: Callable[[Nodes], T], nodes: Nodes) -> Iterator[T]:
        for part in batches(self.runner.tree["depth"][nodes] + 1, self.runner.room):
            yield self.runner.recovering(partial(work, nodes[part]))
