"""An instance's files."""

from pathlib import Path
from typing import Literal, Self

import pandas as pd
from pydantic import BaseModel

from ravel.errors import RavelError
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

    format: Literal[1] = 1
    model: ModelCard
    candidates: int
    entities: int
    prompts: int
    needed: int
    """How many attributes an instance needs: two, or all that are pinned."""
    attributes: dict[str, AttributeReport]

    @property
    def kept(self) -> list[str]:
        return [name for name, report in self.attributes.items() if not report.dropped]

    @property
    def usable(self) -> bool:
        return len(self.kept) >= self.needed

    def shortfall(self, name: str) -> str:
        """Why the type `name` has no instance, and what to do."""
        reasons = "; ".join(f"{key}: {report.dropped}" for key, report in self.attributes.items() if report.dropped)
        return (
            f"{self.model.name} knows too little of {name}, which needs {self.needed} attributes. {reasons}. "
            "Use a larger model, or lower filter.floor or the number of entities to keep."
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / "selection.json").read_bytes())


def load_pairs(folder: str | Path) -> pd.DataFrame:
    """An instance's pairs, all splits in one table. `attrs["model"]` holds the model that they were made for."""
    folder = Path(folder)
    if (folder / "selection.json").exists() and not (selection := Selection.read(folder)).usable:
        raise RavelError(selection.shortfall(folder.name))
    return read_parquet(folder / "pairs.parquet")


def of_stage(pairs: pd.DataFrame, stage: str) -> pd.DataFrame:
    """The pairs for `train`, or those of both splits for `dev` or `test`."""
    return pairs[pairs["split"].str.endswith(stage)]
