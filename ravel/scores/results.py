"""What is kept of one method on one type."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import pandas as pd

from ravel.files import read_parquet, write_parquet


@dataclass(frozen=True)
class Results:
    outcomes: pd.DataFrame
    """A row per test pair, target and seed."""
    features: pd.DataFrame
    """A row per target and seed: the feature's layer and size, and an autoencoder's quality."""
    examples: pd.DataFrame
    """A few hits and misses, with what the model said."""
    trials: pd.DataFrame
    """The sweep on dev."""

    def write(self, folder: Path) -> None:
        for name, table in vars(self).items():
            write_parquet(folder / f"{name}.parquet", table)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(read_parquet(folder / f"{field.name}.parquet") for field in fields(cls)))
