"""Choose a type's layer on dev, among those where swapping the whole vector changes the answer."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ravel.engine.interchange import Interchange
from ravel.engine.score import LIVE, Score, score
from ravel.errors import RavelError
from ravel.files import write_text
from ravel.instance.store import of_stage
from ravel.methods.registry import fit
from ravel.stages.bench import Bench
from ravel.stages.model import check
from ravel.stages.study import Study
from ravel.stages.sweeping import Fit
from ravel.stages.work import Job, Work, working


def run(study: Study, name: str) -> None:
    instance = study.data("instance", name)
    with working(study, ("layer", name), instance) as work:
        if not work.skips(name):
            check(study, study.card)
            _choose(study, Bench.of(study, instance), work)


def _choose(study: Study, bench: Bench, work: Work) -> None:
    settings = study.active.layer
    layers = spaced(list(range(bench.card.depth - 1)) or [0], settings.scan)
    jobs: dict[Any, Job] = {layer: partial(_whole_vector, settings.pairs, layer) for layer in layers}
    scans = work.run(bench, jobs, "Scanning layers")
    curve = _means("full", [(layer, folder / "score.json") for layer, folder in scans.items()])
    live = live_layers(curve)
    layer = live[-1]  # attributes part better with depth, and fewer blocks are left to run
    if settings.trials:
        setting, tried = json.dumps(settings.mdas), spaced(live, settings.trials)
        fits = [Fit("mdas", at, target, study.seed, setting) for at in tried for target in bench.targets]
        trials = work.run(bench, {one: partial(one.job, True, False, False) for one in fits}, "Trying layers")
        scores = _means("mdas", [(one.layer, folder / "trial.json") for one, folder in trials.items()])
        layer, curve = scores["layer"][scores["disentangle"].idxmax()], pd.concat([curve, scores])
    layer = layer if settings.fixed is None else settings.fixed
    write_text(work.out / "layer.txt", str(layer))
    write_text(work.out / "curve.csv", curve.round(2).to_csv(index=False).strip())
    print(f"Layer {layer}; of those scanned, the live ones are {', '.join(map(str, live))}")


def _means(method: str, files: list[tuple[int, Path]]) -> pd.DataFrame:
    rows = pd.DataFrame({**json.loads(file.read_bytes()), "method": method, "layer": layer} for layer, file in files)
    return rows.groupby(["method", "layer"], as_index=False)[list(Score._fields)].mean()


def spaced(items: list[int], count: int) -> list[int]:
    return sorted({items[round(at)] for at in np.linspace(len(items) - 1, 0, count)})


def live_layers(curve: pd.DataFrame) -> list[int]:
    if curve["cause"].max() == 0:
        raise RavelError("swapping the entity's last token changes the answer at no layer; use a larger model")
    return curve["layer"][curve["cause"] >= LIVE * curve["cause"].max()].tolist()


def _whole_vector(pairs: int, layer: int, bench: Bench, out: Path) -> None:
    sample = of_stage(bench.pairs, "dev").groupby(["split", "attribute"]).head(-(-pairs // 2))
    dev = Interchange(bench.model, sample, layer)
    outcomes = dev.outcomes(fit("full", dev, dev.attributes[0]))
    scores = [score(dev.hits_in(outcomes, target), dev.attributes, target) for target in bench.targets]
    write_text(out / "score.json", pd.DataFrame(scores).mean().to_json())
