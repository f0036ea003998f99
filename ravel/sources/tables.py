"""What every source gives: two tables and the description of their entity type."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict

Spellings = dict[str, list[str]]


class AttributeSpec(BaseModel):
    """How one attribute's answers are judged, and where its values come from."""

    model_config = ConfigDict(extra="forbid")

    matcher: Literal["words", "latitude", "longitude", "timezone", "ipa", "consistent"] = "words"
    origin: str = "user"
    aliases: Spellings = {}
    """Other spellings of a value, accepted in every template."""
    forms: dict[str, Spellings] = {}
    """Per answer form, the only spellings of each value that a template of that form accepts."""


class TypeSpec(BaseModel):
    """The content of a type's `type.yaml`."""

    model_config = ConfigDict(extra="forbid")

    attributes: dict[str, AttributeSpec] = {}
    licences: list[str] = []
    """The data's licences and credits, which every dataset and instance carries."""
    wikidata: dict[str, Any] | None = None
    """The type's queries, read by the `wikidata` source."""


@dataclass(frozen=True)
class Tables:
    """An entity type's entities, best known first, and its templates."""

    entities: pd.DataFrame
    """A row per entity and attribute: `entity`, `attribute`, `values` (a list, empty if unknown), `origin`."""
    templates: pd.DataFrame
    """`template`, `attribute` (null: an entity template), `entity` (null unless tied to one), `form` (null: any)."""
    spec: TypeSpec
    """Has an entry for every attribute."""
    notes: list[str] = field(default_factory=list)
    """What was dropped or mended, and where and when the data was taken."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The settings that they were built with."""
