"""Choose among a method's settings on dev."""

import json
from typing import Any

import pandas as pd

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.errors import RavelError


def trial(featurizer: Featurizer, target: str, setting: dict[str, Any], dev: Interchange | None) -> dict[str, Any]:
    """A fit's row in the sweep. It needs a score only if it has rivals."""
    row = {"target": target, "setting": json.dumps(setting), "size": size_of(featurizer)}
    if dev is None:
        return row
    with dev.forest.rewound():
        return row | dev.score(featurizer, target)._asdict()


def choose(method: str, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """The rows, with each target's best marked `chosen`. An empty mask is no candidate."""
    trials = pd.DataFrame(rows).assign(chosen=False)
    for target, tried in trials.groupby("target"):
        candidates = tried if method == "none" else tried[tried["size"] > 0]
        if candidates.empty:
            raise RavelError(f"{method} chose no feature for {target} under any setting; lower its penalty")
        trials.loc[candidates["disentangle"].idxmax() if len(candidates) > 1 else candidates.index, "chosen"] = True
    return trials


def size_of(featurizer: Featurizer) -> int:
    return int(featurizer.mask.count_nonzero())
