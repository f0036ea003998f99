"""From hits to Cause, Iso and Disentangle."""

from typing import NamedTuple

import numpy as np
import pandas as pd

LIVE = 0.8
"""A layer is live if swapping its whole vector has this share of the peak Cause."""


class Score(NamedTuple):
    """In percent."""

    cause: float
    iso: float
    disentangle: float


def shares(attributes: np.ndarray, target: str) -> np.ndarray:
    """Each pair's share of Disentangle: half goes to the target, and half in equal parts to the other attributes."""
    names, which, counts = np.unique(attributes, return_inverse=True, return_counts=True)
    return (np.where(names == target, 0.5, 0.5 / max(1, len(names) - 1)) / counts)[which]


def score(hits: np.ndarray, attributes: np.ndarray, target: str) -> Score:
    """A part that has no pairs is NaN."""
    rates = 100 * pd.Series(hits).groupby(attributes).mean()
    cause, iso = float(rates.get(target, np.nan)), float(rates[rates.index != target].mean())
    return Score(cause, iso, (cause + iso) / 2)
