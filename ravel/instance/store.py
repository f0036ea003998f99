"""An instance's files."""

from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import BaseModel

from ravel.files import read_parquet
from ravel.model.card import ModelCard


class AttributeReport(BaseModel):
    before: float | None = None
    """Accuracy in percent over all templates, on a sample of the candidates."""
    after: float | None = None
    """Accuracy in percent on the kept templates and entities, or where the attribute was last tried."""
    dropped: str | None = None
    """The reason, if the attribute was not kept."""


class Selection(BaseModel):
    """The account of the accuracy filter."""

    format: int = 1
    model: ModelCard
    candidates: int
    entities: int
    prompts: int
    attributes: dict[str, AttributeReport]

    @property
    def kept(self) -> list[str]:
        return [name for name, report in self.attributes.items() if not report.dropped]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / "selection.json").read_bytes())


def load_pairs(folder: str | Path) -> pd.DataFrame:
    """An instance's pairs, all splits in one table. `attrs["model"]` holds the model that they were made for."""
    return read_parquet(Path(folder) / "pairs.parquet")


def of_stage(pairs: pd.DataFrame, stage: str) -> pd.DataFrame:
    """The pairs for `train`, or those of both splits for `dev` or `test`."""
    return pairs[pairs["split"].str.endswith(stage)]
