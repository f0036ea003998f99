"""Choose a type's layer on dev, among those where swapping the whole vector changes the answer."""

import numpy as np
import pandas as pd

from ravel.engine.interchange import Interchange
from ravel.engine.score import score
from ravel.errors import RavelError
from ravel.files import write_text
from ravel.instance.store import load_pairs, of_stage
from ravel.methods.registry import fit
from ravel.model.load import Model
from ravel.progress import track
from ravel.stages.loading import pinned_model, skipped
from ravel.stages.model import check
from ravel.stages.study import Study

LIVE = 0.8
"""A live layer has this share of the peak Cause."""


def run(study: Study, name: str) -> None:
    out = study.data("layer", name)
    if skipped(study, name, out):
        return
    check(study, study.card)
    model, settings = pinned_model(study), study.active.layer
    pairs = load_pairs(study.data("instance", name))
    dev = of_stage(pairs, "dev")
    sample = dev.groupby(["split", "attribute"]).head(-(-settings.pairs // 2))
    layers = spaced(list(range(model.card.depth - 1)) or [0], settings.scan)
    curve = pd.DataFrame([_whole_vector(model, sample, layer) for layer in track(layers, "Scanning layers")])
    live = live_layers(curve)
    layer = live[-1]  # attributes part better with depth, and fewer blocks are left to run
    if settings.trials:
        rows = []
        for tried in spaced(live, settings.trials):
            train, held = Interchange(model, of_stage(pairs, "train"), tried), Interchange(model, dev, tried)
            scores = [
                held.score(fit("mdas", train, t, seed=study.seed, **settings.mdas), t)
                for t in np.unique(held.attributes)
            ]
            rows.append({"method": "mdas", "layer": tried, **pd.DataFrame(scores).mean()})
        layer = max(rows, key=lambda row: row["disentangle"])["layer"]
        curve = pd.concat([curve, pd.DataFrame(rows)])
    layer = layer if settings.fixed is None else settings.fixed
    write_text(out / "layer.txt", str(layer))
    write_text(out / "curve.csv", curve.round(2).to_csv(index=False).strip())
    print(f"Layer {layer}; of those scanned, the live ones are {', '.join(map(str, live))}")


def spaced(items: list[int], count: int) -> list[int]:
    return sorted({items[round(at)] for at in np.linspace(len(items) - 1, 0, count)})


def live_layers(curve: pd.DataFrame) -> list[int]:
    if curve["cause"].max() == 0:
        raise RavelError("swapping the entity's last token changes the answer at no layer; use a larger model")
    return curve["layer"][curve["cause"] >= LIVE * curve["cause"].max()].tolist()


def _whole_vector(model: Model, pairs: pd.DataFrame, layer: int) -> dict[str, object]:
    dev = Interchange(model, pairs, layer)
    outcomes = dev.outcomes(fit("full", dev, dev.attributes[0]))
    scores = [score(dev.hits_in(outcomes, target), dev.attributes, target) for target in np.unique(dev.attributes)]
    return {"method": "full", "layer": layer, **pd.DataFrame(scores).mean()}
