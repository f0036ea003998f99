"""Checks that a score comes from the model's own features, and not from what a method can write into any model."""

import numpy as np
import pandas as pd
import torch

from ravel.engine.featurizer import Featurizer, interchange
from ravel.engine.interchange import Interchange

SAMPLE = 1000
"""Pairs on which distances are measured."""


def shuffled(pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The pairs, with the training pairs' counterfactual answers and values dealt out anew within each template."""
    train, rng = pairs[pairs["split"] == "train"], np.random.default_rng(seed)
    dealt = ["source_answer", "source_value", "base_value"]
    result = pairs.copy()
    for _, rows in train.groupby(["attribute", "base_template"]):
        result.loc[rows.index, dealt] = rows[dealt].to_numpy()[rng.permutation(len(rows))]
    return result


@torch.no_grad()
def distances(featurizer: Featurizer, test: Interchange) -> dict[str, float]:
    """How unlike the model's own vectors the patched ones are, as two medians.

    `norm` is a patched vector's length over its base's. `distance` is how far it lies from the nearest natural vector,
    in units of how far a natural vector lies from the nearest of another entity.
    """
    rows, forest = np.random.default_rng(0).permutation(len(test.pairs))[:SAMPLE], test.forest
    natural = forest.states(np.concatenate([forest.sites[rows], forest.donors[rows]]))
    base, source = natural.chunk(2)
    patched = interchange(featurizer, base, source)
    entities = pd.factorize(test.pairs[["base_entity", "source_entity"]].to_numpy()[rows].T.ravel())[0]
    same = torch.from_numpy(entities[: len(rows), None] == entities).to(base.device)
    apart = torch.cdist(base.double(), natural.double()).masked_fill(same, torch.inf).amin(1)
    nearest = torch.cdist(patched.double(), natural.double()).amin(1)
    return {
        "norm": (patched.norm(dim=1) / base.norm(dim=1)).median().item(),
        "distance": (nearest.median() / apart.median()).item(),
    }
