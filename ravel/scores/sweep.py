"""Fit a method for every attribute, choosing among its settings on dev."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.methods.registry import Method, fit, grid

Fitted = dict[tuple[str, int], Featurizer]
"""By target and seed."""


def sweep(
    method: str | Method, settings: dict[str, Any], train: Interchange, dev: Interchange, seeds: Sequence[int]
) -> tuple[Fitted, pd.DataFrame]:
    """The first seed chooses the setting, and the others repeat it. Each trial gets a row, scored if it has rivals."""
    fitted: Fitted = {}
    rows, trials = [], grid(settings)
    for target in train.pairs["attribute"].unique():
        best = None
        for setting in trials:
            featurizer = fit(method, train, target, seed=seeds[0], **setting)
            row = {"target": target, "setting": json.dumps(setting), "size": size_of(featurizer), "chosen": False}
            rows.append(row | (dev.score(featurizer, target)._asdict() if len(trials) > 1 else {}))
            candidate = row["size"] or method == "none"
            if candidate and (best is None or rows[-1]["disentangle"] > best["disentangle"]):
                best, fitted[target, seeds[0]] = rows[-1], featurizer
        if best is None:
            raise RavelError(f"{method} chose no feature for {target} under any setting; lower its penalty")
        best["chosen"] = True
        for seed in seeds[1:]:
            fitted[target, seed] = fit(method, train, target, seed=seed, **json.loads(best["setting"]))
    return fitted, pd.DataFrame(rows)


def size_of(featurizer: Featurizer) -> int:
    return int(featurizer.mask.count_nonzero())
