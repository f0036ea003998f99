"""A dataset on disk: `entities.parquet`, `templates.parquet`, `dataset.json` and a manifest."""

from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, ValidationError

from ravel.errors import RavelError
from ravel.files import read_parquet
from ravel.manifest import Manifest
from ravel.sources.tables import Tables, TypeSpec

# Stated, since a column that is empty throughout would be given no type.
COLUMN_TYPES = {
    **dict.fromkeys(["entity", "attribute", "origin", "split", "template", "form"], pa.string()),
    "values": pa.list_(pa.string()),
}


class _Description(BaseModel):
    format: Literal[1]
    spec: TypeSpec
    notes: list[str]


def write_dataset(tables: Tables, out: Path) -> None:
    """Write the files. None replaces an older one until all are written."""
    description = _Description(format=1, spec=tables.spec, notes=tables.notes)
    Manifest(kind="dataset", parameters=tables.parameters, licences=tables.spec.licences).write(
        out,
        {"entities": _arrow(tables.entities), "templates": _arrow(tables.templates)},
        {"dataset.json": description.model_dump_json(indent=2)},
    )


def read_dataset(folder: Path) -> Tables:
    """Read what `write_dataset` wrote."""
    entities = read_parquet(folder / "entities.parquet")
    templates = read_parquet(folder / "templates.parquet")
    path = folder / "dataset.json"
    try:
        description = _Description.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError) as error:
        raise RavelError(f"{path} is missing, damaged or not of format 1; build the dataset again") from error
    manifest = Manifest.read(folder, "entities.parquet", "templates.parquet", "dataset.json")
    entities["values"] = entities["values"].map(list)
    return Tables(entities, templates, description.spec, description.notes, manifest.parameters if manifest else {})


def _arrow(frame: pd.DataFrame) -> pa.Table:
    cells = frame.astype(dict.fromkeys(COLUMN_TYPES.keys() & frame.columns, object))
    return pa.table({name: pa.array(cells[name], COLUMN_TYPES.get(name), from_pandas=True) for name in frame})
