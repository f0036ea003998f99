"""What to ask for an entity type: the `wikidata:` section of its `type.yaml`, or a bundled file of the same form."""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ravel.errors import RavelError, one_line
from ravel.sources.folder import BUNDLED
from ravel.sources.tables import TypeSpec
from ravel.text import mark_fault

QUERIES = Path(__file__).parent / "queries"


def _patterns(given: object, variable: str) -> object:
    patterns = [given] if isinstance(given, str) else given
    if not (isinstance(patterns, list) and patterns and all(variable in str(pattern) for pattern in patterns)):
        raise ValueError(f"give a SPARQL pattern that binds {variable}, or a list of them")
    return patterns


class AttributeQuery(BaseModel):
    """How to find one attribute's values."""

    model_config = ConfigDict(extra="forbid")

    where: list[str]
    """Patterns that lead from `?item` to `?value`. The first that gives an entity a value counts."""
    rename: dict[str, str] = {}
    """The value that a label stands for."""
    closed: bool = False
    """Whether to keep only values that the type's folder already uses."""

    @field_validator("where", mode="before")
    @classmethod
    def _link_item_to_value(cls, given: object) -> object:
        return _patterns(_patterns(given, "?value"), "?item")


class TypeQuery(BaseModel):
    """How to find a type's entities, their values and their sentences."""

    model_config = ConfigDict(extra="forbid")

    items: list[str]
    """Patterns that bind `?item`, each sent as a query of its own."""
    by_name: bool = False
    """Whether the entities are the folder's, which the patterns then get as `?name`."""
    namesakes: Literal["dominant", "merge"] = "dominant"
    """Of items with one name, keep a far better known one or none, or else accept the values of all."""
    attributes: dict[str, AttributeQuery] = {}
    identity: list[str] = []
    """The folder's entity of the same name is another one if it differs in one of these attributes."""
    phrase: str = "%s"
    """What a sentence must contain, such as `to %s` for a verb."""
    avoid: list[str] = []
    """Words that give an attribute away, whatever its value."""

    @field_validator("items", mode="before")
    @classmethod
    def _bind_item(cls, given: object) -> object:
        return _patterns(given, "?item")

    @field_validator("attributes", mode="before")
    @classmethod
    def _allow_bare_patterns(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {name: entry if isinstance(entry, dict) else {"where": entry} for name, entry in given.items()}

    @field_validator("phrase")
    @classmethod
    def _hold_entity(cls, phrase: str) -> str:
        if fault := mark_fault(phrase):
            raise ValueError(fault)
        return phrase


def read_query(spec: TypeSpec) -> TypeQuery:
    """The type's own query, or else that of the bundled type with the same attributes."""
    section = _bundled_section(spec) if spec.wikidata is None else spec.wikidata
    try:
        query = TypeQuery.model_validate(section)
    except ValidationError as error:
        raise RavelError(f"type.yaml: wikidata.{one_line(error)}") from error
    for attribute in [*query.attributes, *query.identity]:
        if attribute not in spec.attributes:
            known = ", ".join(spec.attributes)
            raise RavelError(f"type.yaml: wikidata: unknown attribute {attribute!r}; the type has {known}")
    if query.by_name and not all("?name" in pattern for pattern in query.items):
        raise RavelError("type.yaml: wikidata.items: with by_name, each pattern must lead from ?name to ?item")
    return query


def _bundled_section(spec: TypeSpec) -> object:
    for path in BUNDLED.glob("*/type.yaml"):
        if yaml.safe_load(path.read_bytes())["attributes"].keys() == spec.attributes.keys():
            return yaml.safe_load((QUERIES / f"{path.parent.name}.yaml").read_bytes())
    raise RavelError("the type has no Wikidata query; give it one under `wikidata:` in its type.yaml")
