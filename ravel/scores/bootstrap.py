"""Scores with 95% intervals, from resampling base entities, source entities and base templates."""

from typing import Any

import numpy as np
import pandas as pd

from ravel.errors import RavelError

RESAMPLES = 1000


def rates(outcomes: pd.DataFrame, seed: int = 0) -> dict[str, np.ndarray]:
    """Per target of one split's outcomes: Cause, Iso and Disentangle in rows. Column 0 is observed, the rest resampled.

    The resamples depend on the pairs and `seed` alone, so those of two methods are paired. A fit's seeds are averaged.
    """
    pairs = outcomes.drop_duplicates("pair").set_index("pair").sort_index()
    hits = outcomes.pivot_table("hit", "pair", "target", "mean").astype(float)
    rng = np.random.default_rng(seed)
    weights = _resample(pairs["base_entity"], rng) * _resample(pairs["source_entity"], rng)
    asked = {}
    for attribute, rows in sorted(pairs.groupby("attribute").indices.items()):
        weight = weights[:, rows] * _resample(pairs["base_template"].iloc[rows], rng)
        with np.errstate(invalid="ignore"):  # a resample of very few pairs can hold none
            asked[attribute] = 100 * (weight @ hits.to_numpy()[rows]) / weight.sum(1, keepdims=True)
    found = {}
    for target in outcomes["target"].unique():
        column = hits.columns.get_loc(target)
        cause = asked[target][:, column]
        iso = np.mean([rate[:, column] for attribute, rate in asked.items() if attribute != target], 0)
        found[target] = np.stack([cause, iso, (cause + iso) / 2])
    return found


def _resample(units: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """How often each row's unit is drawn: once in the observed sample, then in each resample."""
    codes, distinct = pd.factorize(units)
    counts = rng.multinomial(len(distinct), np.full(len(distinct), 1 / len(distinct)), RESAMPLES)
    return np.vstack([np.ones(len(distinct)), counts]).astype(np.float32)[:, codes]


def mean_rates(outcomes: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """A type's rates: the mean over its attributes."""
    return np.mean(list(rates(outcomes, seed).values()), 0)


def summary(rate: np.ndarray) -> dict[str, Any]:
    low, high = np.nanpercentile(rate[2, 1:], [2.5, 97.5])
    return dict(zip(["cause", "iso", "disentangle", "ci_low", "ci_high"], [*rate[:, 0], low, high], strict=True))


def by_split(outcomes: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {split.removesuffix("_test"): rows for split, rows in outcomes.groupby("split", sort=False)}


def difference(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Per split, and per target and for their mean: the first method's scores less the second's, paired."""
    units = ["pair", "target", "attribute", "base_entity", "source_entity", "base_template"]
    if set(first[units].itertuples(index=False)) != set(second[units].itertuples(index=False)):
        raise RavelError("the two methods were not scored on the same pairs; run the pipeline with both listed")
    rows = []
    for split, outcomes in by_split(first).items():
        ours, theirs = rates(outcomes), rates(by_split(second)[split])
        gaps = [(target, ours[target] - theirs[target]) for target in ours]
        gaps.append(("mean", np.mean([gap for _, gap in gaps], 0)))
        rows += [{"split": split, "attribute": target, **summary(gap)} for target, gap in gaps]
    return pd.DataFrame(rows)
