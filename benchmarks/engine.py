"""The engine against its peers, and against the hardware's matrix-product rate."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import ravel
from benchmarks.workload import BATCH, EPOCHS, FEATURIZERS, RANK, Workload, rate, seconds, table
from ravel.methods.common.featurizers import Linear
from ravel.model.kernels import cpu_kernels
from ravel.text import fill

PYTHONS = {"hooks": Path(sys.executable), "pyvene": Path(".venv-pyvene/bin/python")}
PEER_PAIRS = 4 * BATCH
"""The peers keep nothing between batches, so a few batches give their rate."""


def run(load: Workload) -> None:
    small = replace(load, count=PEER_PAIRS)
    featurizer = ravel.fit("mdas", small.interchange(), load.targets[0], size=RANK, epochs=1)  # some hits, some misses
    assert isinstance(featurizer, Linear)
    peers = {name: _peer(name, small, featurizer, trains=True) for name, python in PYTHONS.items() if python.exists()}
    replace(load, count=BATCH).score(1)
    jobs: dict[str, tuple[Callable[[], int], str]] = {
        "one scoring pass": (partial(load.score, 1), "score"),
        f"scoring {FEATURIZERS} featurizers": (partial(load.score, FEATURIZERS), "score"),
        f"training {len(load.targets)} targets, 3 epochs": (load.train, "train"),
    }
    rates, rows = {title: rate(job) for title, (job, _) in jobs.items()}, {}
    peak, costs = _peak(load), _operations_per_pair(load)
    for (title, (_, kind)), cost in zip(jobs.items(), costs, strict=True):
        rows[title] = {"RAVEL": f"{rates[title]:.0f}"}
        for name, found in peers.items():
            rows[title] |= {
                name: f"{found[kind]['rate']:.1f}",
                f"lead over {name}": f"{rates[title] / found[kind]['rate']:.1f}x",
            }
        rows[title]["share of the limit"] = f"{rates[title] * cost / peak:.0%}"
    table(f"Pairs a second, {load.name}, layer {load.layer}. The limit is {peak / 1e9:.0f} GFLOP/s", rows)

    found, exact = {load.model.card.dtype: (small, peers)}, replace(small, dtype="float32")
    if "float32" not in found:
        found["float32"] = exact, {name: _peer(name, exact, featurizer, trains=False) for name in peers}
    rows = {}
    for dtype, (one, theirs) in found.items():
        hits = one.interchange().hits(featurizer, one.targets[0])
        same = {f"the same in {name}": str(np.sum(hits == peer["score"]["hits"])) for name, peer in theirs.items()}
        rows[dtype] = {"pairs": str(len(hits)), "hits": str(hits.sum()), **same}
    table("Agreement on a trained featurizer", rows)


def _peer(name: str, load: Workload, featurizer: Linear, trains: bool) -> dict[str, Any]:
    pairs, tokenizer = load.pairs, load.model.tokenizer
    bases, sources = (
        tokenizer.locate(pairs[f"{side}_template"], pairs[f"{side}_entity"]) for side in ("base", "source")
    )
    prompts = list(map(fill, pairs["base_template"], pairs["base_entity"]))
    answers = tokenizer.answers(prompts, load.interchange().expected(load.targets[0]).tolist())
    rows = [
        {"base": base.tokens, "site": base.site, "source": source.tokens[: source.site + 1], "answer": answer}
        for base, source, answer in zip(bases, sources, answers, strict=True)
    ]
    job = {"model": load.name, "dtype": load.model.card.dtype, "device": str(load.model.device), "layer": load.layer}
    job |= {"basis": featurizer.read.T.tolist(), "pairs": rows, "batch": BATCH, "trains": trains}
    with TemporaryDirectory() as folder:
        given, result = Path(folder, "job.json"), Path(folder, "result.json")
        given.write_text(json.dumps(job))
        subprocess.run([PYTHONS[name], "-P", Path(__file__).with_name("peers.py"), name, given, result], check=True)
        return json.loads(result.read_bytes())


def _peak(load: Workload) -> float:
    """The best rate of square products, in operations a second, by torch's kernel or the engine's."""
    best = 0.0
    for size in (1024, 2048) if load.model.device.type == "cpu" else (8192,):
        layer = torch.nn.Linear(size, size, False, load.model.device, load.model.network.module.dtype)
        x = layer.requires_grad_(False).weight.clone()
        for product in [layer.forward, *dict(cpu_kernels(layer)).values()]:
            best = max(best, 2 * size**3 / min(seconds(partial(product, x)) for _ in range(12)))
    return best


class _Counter(TorchDispatchMode):
    """Counts the operations in products with weights. Attention's are left out."""

    total = 0

    def __torch_dispatch__(self, op: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        result, name = op(*args, **kwargs or {}), op.overloadpacket.__name__
        if name in {"mm", "addmm", "_linear_pointwise"}:
            self.total += 2 * result.numel() * args[name == "addmm"].shape[-1]
        return result


def _operations_per_pair(load: Workload) -> list[float]:
    """For the three jobs, from a first and a second round of each, which are counted and not timed."""
    scoring, training, target = load.interchange(), load.interchange(), load.targets[0]

    def count(work: Callable[[], object]) -> float:
        with _Counter() as counter:
            work()
        return counter.total / len(load.pairs)

    first, later = (count(partial(scoring.hits, load.subspace(seed), target)) for seed in range(2))
    prepared = count(training.forest.prepare)
    epoch = count(partial(ravel.fit, "mdas", training, target, size=RANK, epochs=1, batch_size=BATCH))
    return [first, later + (first - later) / FEATURIZERS, epoch + prepared / (EPOCHS * len(load.targets))]
