"""What is kept of one method on one type."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import pandas as pd

from ravel.files import read_parquet, write_parquet


@dataclass(frozen=True)
class Results:
    outcomes: pd.DataFrame
    """A row per test pair, target and seed."""
    features: pd.DataFrame
    """A row per target and seed: the feature's layer, size and distances, and an autoencoder's quality."""
    examples: pd.DataFrame
    """A few hits and misses, with what the model said."""
    ablation: pd.DataFrame
    """A row per target, seed and attribute: the `fall` in accuracy when the feature is replaced by its mean."""
    trials: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The sweep on dev."""
    controls: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `outcomes`, for the first seed's fits under each `control`."""

    @classmethod
    def joined(cls, parts: list[Self], **given: pd.DataFrame) -> Self:
        """The results of single fits as one, with the examples of the first seed."""
        tables = {name: pd.concat(getattr(part, name) for part in parts) for name in vars(parts[0])}
        examples = tables["examples"]
        return cls(**tables | {"examples": examples[examples["seed"] == examples["seed"].min()]} | given)

    def write(self, folder: Path) -> None:
        for name, table in vars(self).items():
            write_parquet(folder / f"{name}.parquet", table)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(read_parquet(folder / f"{table.name}.parquet") for table in fields(cls)))
