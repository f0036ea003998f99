"""Run a fitted featurizer on the test pairs."""

import numpy as np
import pandas as pd

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.autoencoder import Autoencoder
from ravel.scores.controls import distances
from ravel.scores.results import Results
from ravel.scores.sweep import size_of

KEPT = ["split", "attribute", "base_entity", "source_entity", "base_template"]


def evaluate(featurizer: Featurizer, uses: list[tuple[str, int]], test: Interchange, ablation: Interchange) -> Results:
    """`uses` are the targets and seeds whose fit gave this featurizer. They share its passes over the pairs."""
    with test.forest.rewound(), ablation.forest.rewound():
        found, falls = test.outcomes(featurizer), ablation.ablate(featurizer)
        features: dict[str, float] = {"layer": test.layer, "size": size_of(featurizer)}
        features |= distances(featurizer, test)
        if isinstance(featurizer, Autoencoder):
            features |= featurizer.quality(test.forest.states(np.unique(test.forest.sites)))
        parts = []
        for target, seed in uses:
            hit = test.hits_in(found, target)
            tables = {
                "outcomes": test.pairs[KEPT].join(found).assign(hit=hit).reset_index(names="pair"),
                "features": pd.DataFrame([features]),
                "examples": _examples(featurizer, target, hit, test),
                "ablation": falls.rename_axis("attribute").reset_index(),
            }
            parts.append(Results(**{name: t.assign(target=target, seed=seed) for name, t in tables.items()}))
    return Results.joined(parts)


def _examples(featurizer: Featurizer, target: str, hit: np.ndarray, test: Interchange) -> pd.DataFrame:
    """A hit and a miss, on the target and on the other attributes."""
    marked = test.pairs.assign(hit=hit, expected=test.expected(target))
    shown = marked.groupby([test.is_target(target), hit]).head(1)
    return shown.assign(said=test.generate(featurizer, 6, test.pairs.index.get_indexer(shown.index)))
