"""Run fitted featurizers on the test pairs."""

import numpy as np
import pandas as pd

from ravel.engine.interchange import Interchange
from ravel.methods.common.autoencoder import Autoencoder
from ravel.progress import track
from ravel.scores.results import Results
from ravel.scores.sweep import Fitted, size_of

KEPT = ["split", "attribute", "base_entity", "source_entity", "base_template"]


def evaluate(fitted: Fitted, test: Interchange, trials: pd.DataFrame) -> Results:
    outcomes, features, examples = [], [], {}
    for (target, seed), featurizer in track(list(fitted.items()), "Scoring"):
        found = test.outcomes(featurizer)
        hit = test.hits_in(found, target)
        outcomes.append(
            test.pairs[KEPT].join(found).assign(target=target, seed=seed, hit=hit).reset_index(names="pair")
        )
        quality = featurizer.quality(test.states(np.unique(test.forest.sites))) if isinstance(featurizer, Autoencoder) else {}
        features.append({"target": target, "seed": seed, "layer": test.layer, "size": size_of(featurizer), **quality})
        if target not in examples:
            marked = test.pairs.assign(target=target, hit=hit, expected=test.expected(target))
            shown = marked.groupby([test.is_target(target), hit]).head(1)
            examples[target] = shown.assign(
                said=test.generate(featurizer, 6, test.pairs.index.get_indexer(shown.index))
            )
    return Results(pd.concat(outcomes), pd.DataFrame(features), pd.concat(examples.values()), trials)
