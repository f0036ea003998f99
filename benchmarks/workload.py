"""The job that the benchmarks time, and how they time it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import pandas as pd
import torch

import ravel
from ravel.methods.common.featurizers import Linear, orthonormal
from ravel.model.card import Dtype
from ravel.model.load import Model

RANK, BATCH, EPOCHS, FEATURIZERS = 32, 64, 3, 8


@dataclass(frozen=True)
class Workload:
    name: str
    dtype: str
    layer: int
    instance: str
    count: int

    @cached_property
    def model(self) -> Model:
        return ravel.load_model(self.name, cast(Dtype, self.dtype))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Train pairs. Any model can be timed on them, whichever they were made for."""
        pairs = ravel.load_pairs(self.instance).query("split == 'train'")
        pairs.attrs.pop("model")
        return pairs.sample(min(self.count, len(pairs)), random_state=0)

    @property
    def targets(self) -> list[str]:
        return sorted(set(self.pairs["attribute"]))

    def interchange(self) -> ravel.Interchange:
        return ravel.Interchange(self.model, self.pairs, self.layer)

    def subspace(self, seed: int) -> Linear:
        noise = torch.randn(RANK, self.model.card.width, generator=torch.Generator().manual_seed(seed))
        return Linear(orthonormal(noise)).to(self.model.device)

    def score(self, featurizers: int) -> int:
        """Prepare, and score. Returns the pairs done."""
        interchange = self.interchange()
        return sum(len(interchange.hits(self.subspace(seed), self.targets[0])) for seed in range(featurizers))

    def train(self, epochs: int = EPOCHS, targets: int | None = None) -> int:
        """Prepare, and fit `mdas`. Returns the pairs done."""
        interchange = self.interchange()
        for target in self.targets[:targets]:
            ravel.fit("mdas", interchange, target, size=RANK, epochs=epochs, batch_size=BATCH)
        return len(self.pairs) * epochs * len(self.targets[:targets])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def rate(work: Callable[[], int]) -> float:
    done: list[int] = []
    elapsed = seconds(lambda: done.append(work()))
    return done[0] / elapsed


def table(title: str, rows: dict[str, dict[str, str]]) -> None:
    """Print Markdown."""
    frame = pd.DataFrame(rows).T.fillna("").reset_index(names="")
    lines = [list(frame), ["---"] + ["--:"] * (frame.shape[1] - 1), *frame.to_numpy().tolist()]
    print(f"\n**{title}**\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)
