"""A set of pairs at one layer of one model, to score featurizers on and to train them with."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor

from ravel.engine.featurizer import Featurizer, interchange, overwrite
from ravel.engine.forest import Forest
from ravel.engine.score import Score, score
from ravel.errors import RavelError
from ravel.model.greedy import Continuation, batches, continue_greedily
from ravel.model.load import Model
from ravel.model.runner import Swap
from ravel.model.table import send
from ravel.text import HALF_CHARACTER, fill

COLUMNS = ["attribute", *(f"{side}_{part}" for side in ("base", "source") for part in ("entity", "template", "answer"))]


class Interchange:
    """Runs whatever pairs it is given. The work that no featurizer changes is done on first use, and kept."""

    def __init__(self, model: Model, pairs: pd.DataFrame, layer: int) -> None:
        model.card.check_layer(layer)
        _check(pairs)
        model.card.check_instance(pairs.attrs)
        self.model, self.pairs, self.layer = model, pairs, layer
        self.attributes = pairs["attribute"].to_numpy(str)

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.model, self.pairs, self.layer)

    def expected(self, target: str) -> NDArray[np.object_]:
        """The answer that each pair should give when `target` is swapped."""
        return np.where(self.is_target(target), self.pairs["source_answer"], self.pairs["base_answer"])

    def is_target(self, target: str) -> NDArray[np.bool_]:
        if target not in self.attributes:
            raise RavelError(f"no pair asks for {target!r}; the attributes are {', '.join(np.unique(self.attributes))}")
        return self.attributes == target

    def hits(self, featurizer: Featurizer, target: str) -> NDArray[np.bool_]:
        """Per pair: is the greedy continuation the whole expected answer, with no letter or digit running on?"""
        return self._matches(self._swap(featurizer), self.expected(target)[:, None])[:, 0]

    def score(self, featurizer: Featurizer, target: str) -> Score:
        return score(self.hits(featurizer, target), self.attributes, target)

    def outcomes(self, featurizer: Featurizer) -> pd.DataFrame:
        """Per pair: whether the answer `stayed` the base's or `moved` to the source's. One pass serves any target."""
        found = self._matches(self._swap(featurizer), self.pairs[["base_answer", "source_answer"]].to_numpy())
        return pd.DataFrame(found, self.pairs.index, ["stayed", "moved"])

    def hits_in(self, outcomes: pd.DataFrame, target: str) -> NDArray[np.bool_]:
        """The hits for `target`, read from the result of `outcomes`."""
        return np.where(self.is_target(target), outcomes["moved"], outcomes["stayed"])

    def generate(self, featurizer: Featurizer, tokens: int = 8, rows: np.ndarray | None = None) -> list[str]:
        """The first tokens of the greedy continuation, for each pair or for those at the positions `rows`."""
        rows = np.arange(len(self.pairs)) if rows is None else rows
        said = self._continue(self._swap(featurizer), rows, lambda *_: True, tokens)
        return [said[row] for row in rows.tolist()]

    def ablate(self, featurizer: Featurizer) -> pd.Series:
        """Per attribute: the points of accuracy lost when the feature is replaced by its mean over the base prompts."""
        self._check_layer(featurizer)
        with torch.no_grad():
            mean = featurizer.encode(self.forest.states(np.unique(self.forest.sites))).mean(0)
        lost = self._intact - self._stays(lambda base, _: overwrite(featurizer, base, mean))
        return 100 * pd.Series(lost, name="fall").groupby(self.attributes, sort=False).mean()

    def backward(self, featurizer: Featurizer, target: str, rows: np.ndarray, weights: np.ndarray) -> Tensor:
        """Back-propagate the weighted sum, over some pairs, of the expected answer's cross-entropy."""
        self.forest.prepare()
        self._use(self._swap(featurizer))
        moving = self.attributes[rows] == target
        steps = [self.forest.steps[int(moves)][row] for row, moves in zip(rows, moving, strict=True)]
        nodes, labels = np.concatenate(steps).T
        shares = np.repeat(weights, [len(step) for step in steps]).astype(np.float32)
        total = torch.zeros((), device=self.model.device)
        for part, logits in self.forest.runner.logits(np.unique(nodes)):
            mine = np.isin(nodes, part)
            terms = part.searchsorted(nodes[mine]), labels[mine], shares[mine]
            loss, slope = _cross_entropy(logits.detach(), *(send(term, logits.device) for term in terms))
            logits.backward(slope, retain_graph=True)  # the featurizer's own graph serves every pass
            total += loss.to(total.device)
        return total

    @cached_property
    def _intact(self) -> np.ndarray:
        with self.forest.rewound():
            return self._stays(lambda base, _: base)

    def _stays(self, swap: Swap) -> np.ndarray:
        return self._matches(swap, self.pairs[["base_answer"]].to_numpy())[:, 0].astype(float)

    def _check_layer(self, featurizer: Featurizer) -> None:
        if (layer := getattr(featurizer, "layer", self.layer)) != self.layer:
            raise RavelError(f"the featurizer is for layer {layer}, and these pairs are at layer {self.layer}")

    def _swap(self, featurizer: Featurizer) -> Swap:
        self._check_layer(featurizer)
        return partial(interchange, featurizer)

    def _use(self, swap: Swap) -> None:
        self.forest.runner.forget()
        self.forest.runner.swap = swap

    def _matches(self, swap: Swap, answers: np.ndarray) -> NDArray[np.bool_]:
        """Compare each pair's continuation with its row of answers, stopping at the first token that settles it."""
        rows = answers.tolist()

        def is_open(i: int, text: str) -> bool:
            return any(answer.startswith(text.rstrip(HALF_CHARACTER)) for answer in rows[i])

        limit = max(len(answer.encode()) for answer in answers.flat) + 4
        said = self._continue(swap, np.arange(len(rows)), is_open, limit)
        return np.array([[_says(said[i], answer) for answer in row] for i, row in enumerate(rows)])

    def _continue(
        self, swap: Swap, rows: np.ndarray, is_open: Callable[[int, str], bool], limit: int
    ) -> dict[int, str]:
        forest = self.forest
        rows = rows[forest.ends[rows].argsort(kind="stable")]
        said: dict[int, Continuation] = {}
        for part in batches(forest.costs[rows], 3 * forest.runner.room):
            self._use(swap)
            ends = dict(zip(rows[part].tolist(), forest.ends[rows[part]].tolist(), strict=True))
            said |= continue_greedily(forest.runner, self.model.tokenizer, ends, is_open, limit)
        return {row: continuation.text for row, continuation in said.items()}


def _cross_entropy(logits: Tensor, rows: Tensor, labels: Tensor, shares: Tensor) -> tuple[Tensor, Tensor]:
    """The weighted loss and its gradient, in one buffer of the logits' size where autograd would take three."""
    logs = logits.log_softmax(1)
    loss = -logs[rows, labels].float() @ shares
    weights = shares.new_zeros(len(logits)).index_add_(0, rows, shares)
    slope = logs.exp_().index_put_((rows, labels), -(shares / weights[rows]).to(logs), accumulate=True)
    return loss, slope.mul_(weights[:, None].to(logs))


def _says(text: str, answer: str) -> bool:
    return text.startswith(answer) and not text[len(answer) :][:1].isalnum()


def _check(pairs: pd.DataFrame) -> None:
    if missing := [column for column in COLUMNS if column not in pairs]:
        raise RavelError(f"the pairs lack the columns {', '.join(missing)}")
    if pairs.empty:
        raise RavelError("there are no pairs; check the name of the split")
    for column in COLUMNS:
        if not all(isinstance(cell, str) and cell for cell in pairs[column].tolist()):
            raise RavelError(f"the pairs' column {column} has a cell that is empty or not text")
    for template in {*pairs["base_template"].unique(), *pairs["source_template"].unique()}:
        fill(template, "")
