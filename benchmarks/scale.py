"""Time and peak memory as the pairs and the model grow, each in a process of its own."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import ravel
from benchmarks.workload import BATCH, RANK, Workload, seconds, table

BUDGET_GB = 0.25
LARGE = "HuggingFaceTB/SmolLM2-1.7B"


def run(load: Workload) -> None:
    cases = {f"{count:,} pairs": (replace(load, count=count), BUDGET_GB) for count in (600, 6000)}
    cases[f"600 pairs on {LARGE}"] = replace(load, name=LARGE, layer=11, count=600), 0
    rows = {}
    for title, case in cases.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows[title] = pool.submit(_measure, *case).result()
    table("One scoring pass and one epoch", rows)


def _measure(load: Workload, budget_gb: float) -> dict[str, str]:
    if budget_gb:
        load.model.budget.memory = int(budget_gb * 2**30)
    warm = ravel.Interchange(load.model, load.pairs[:BATCH], load.layer)
    ravel.fit("mdas", warm, load.targets[0], size=RANK, epochs=1, batch_size=BATCH)
    before, both = _peak_gb(), load.interchange()
    scoring = seconds(lambda: both.hits(load.subspace(0), load.targets[0]))
    training = seconds(lambda: ravel.fit("mdas", both, load.targets[0], size=RANK, epochs=1, batch_size=BATCH))
    memory = {"budget": load.model.budget.memory / 2**30, "peak after one batch": before, "peak": _peak_gb()}
    return {"scoring": f"{scoring:.1f} s", "training": f"{training:.1f} s"} | {
        k: f"{v:.2f} GB" for k, v in memory.items()
    }


def _peak_gb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
