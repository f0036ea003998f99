"""A table of pairs as nodes of one tree of tokens."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from ravel.model.load import Model
from ravel.model.text import fill
from ravel.model.tree import Nodes


class Forest:
    """Per pair: the base's `sites`, the source's `donors`, and the `ends` of the patched prompts."""

    def __init__(self, model: Model, pairs: pd.DataFrame, layer: int) -> None:
        self._tokenizer, self._pairs = model.tokenizer, pairs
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
