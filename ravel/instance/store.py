"""An instance's files."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

import pandas as pd
from pydantic import BaseModel, ValidationError

from ravel.errors import RavelError
from ravel.files import read_parquet
from ravel.instance.download import download
from ravel.manifest import Manifest
from ravel.model.card import ModelCard

ABLATED = 150
"""Prompts per attribute on which a feature is ablated."""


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
        try:
            return cls.model_validate_json((folder / "selection.json").read_bytes())
        except ValidationError:
            raise RavelError(f"{folder / 'selection.json'} is damaged; run the step that writes it again") from None


def load_pairs(folder: str | Path, entity_type: str | None = None, rev: str | None = None) -> pd.DataFrame:
    """An instance's pairs, all splits in one table. `attrs["model"]` holds the model that they were made for.

    With `entity_type`, `folder` is a DVC repository's path or URL, and `rev` a tag, branch or commit of it.
    """
    if entity_type:
        with TemporaryDirectory() as scratch:
            download(str(folder), entity_type, rev, Path(scratch, "downloaded"))
            return load_pairs(Path(scratch, "downloaded"))
    if rev:
        raise RavelError("a rev needs an entity_type, as in load_pairs(repository, entity_type='city', rev='v1')")
    folder = Path(folder)
    Manifest.read(folder, "selection.json", "pairs.parquet")
    if (folder / "selection.json").exists() and not (selection := Selection.read(folder)).usable:
        raise RavelError(selection.shortfall(folder.name))
    return read_parquet(folder / "pairs.parquet")


def of_stage(pairs: pd.DataFrame, stage: str) -> pd.DataFrame:
    """The pairs for `train`, those of both splits for `dev` or `test`, or those for `ablation`."""
    if stage != "ablation":
        return pairs[pairs["split"].str.endswith(stage)]
    # An ablation has no source, so unseen entities' prompts stand on both sides.
    prompts = pairs[pairs["split"] == "entity_test"].drop_duplicates(["base_entity", "base_template"])
    prompts = prompts.groupby("attribute").head(ABLATED)
    return prompts.assign(source_entity=prompts["base_entity"], source_template=prompts["base_template"])


def entity_values(pairs: pd.DataFrame) -> pd.Series:
    """Each entity's commonest value in the pairs of one attribute."""
    column = "value" if "base_value" in pairs else "answer"
    sides = [pairs.set_index(f"{side}_entity")[f"{side}_{column}"].str.strip() for side in ("base", "source")]
    return pd.concat(sides).groupby(level=0).agg(lambda answers: answers.mode().iloc[0])
