"""Run a fitted featurizer on the test pairs."""

import numpy as np
import pandas as pd

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.autoencoder import Autoencoder
from ravel.scores.results import Results
from ravel.scores.sweep import size_of

KEPT = ["split", "attribute", "base_entity", "source_entity", "base_template"]


def evaluate(featurizer: Featurizer, target: str, seed: int, test: Interchange, ablation: Interchange) -> Results:
    with test.forest.rewound(), ablation.forest.rewound():
        found = test.outcomes(featurizer)
        hit = test.hits_in(found, target)
        marked = test.pairs.assign(hit=hit, expected=test.expected(target))
        shown = marked.groupby([test.is_target(target), hit]).head(1)
        said = test.generate(featurizer, 6, test.pairs.index.get_indexer(shown.index))
        falls = ablation.ablate(featurizer)
        features: dict[str, float] = {"layer": test.layer, "size": size_of(featurizer)}
        if isinstance(featurizer, Autoencoder):
            features |= featurizer.quality(test.forest.states(np.unique(test.forest.sites)))
    tables = {
        "outcomes": test.pairs[KEPT].join(found).assign(hit=hit).reset_index(names="pair"),
        "features": pd.DataFrame([features]),
        "examples": shown.assign(said=said),
        "ablation": falls.rename_axis("attribute").reset_index(),
    }
    labelled = {name: table.assign(target=target, seed=seed) for name, table in tables.items()}
    return Results(**labelled, trials=pd.DataFrame())
