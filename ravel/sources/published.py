"""The `published` source: the paper's own entities, templates and splits, with the archive's flaws mended."""

import random
from pathlib import Path

import pandas as pd

from ravel.sources.published_archive import URL, Release, read_release
from ravel.sources.published_templates import ADDED_FORMS, read_templates
from ravel.sources.tables import AttributeSpec, Tables, TypeSpec

ORIGIN = "published"
LICENCES = [
    "The RAVEL authors' data: MIT, Jing Huang",
    "Its sentences: CC BY-SA, Wikipedia's contributors",
    "Aliases and answer forms: MIT, this project",
]
MISSPELT = {
    "non-living things": "non-living thing",
    "the Netherlands": "Netherlands",
    "Aimar√°": "Aymara",
    "Ket¬öua": "Quechua",
    "Albaniana": "Albanian",
    "Asami": "Assamese",
    "Berberi": "Berber",
    "Gaeli": "Gaelic",
    "Haiti Creole": "Haitian Creole",
    "Kymri": "Welsh",
    "Malenasian Languages": "Melanesian Languages",
    "Setwana": "Setswana",
    "Singali": "Sinhala",
    "Sranantonga": "Sranan Tongo",
    "Tadzhik": "Tajik",
    "health care": "healthcare",
    "theatre": "theater",
}
GROUPED = ("Industry", "Work Location")
"""Attributes whose bundled aliases gather related values. The archive's finer values are not merged like that."""


def read_published(type: str, bundled: Tables, archive: Path | None, seed: int) -> Tables:
    """Read a type with its `split` columns. The bundled type lends its matchers, its aliases and its order."""
    release = read_release(type, archive)
    names, dropped = _usable_entities(release)
    entities, mended = _entities(release, _best_known_first(names, bundled, seed), bundled)
    templates, template_notes = read_templates(release, entities)
    attributes = {name: _adapt(name, spec, entities) for name, spec in bundled.spec.attributes.items()}
    spec = TypeSpec(attributes=attributes, licences=LICENCES)
    return Tables(entities, templates, spec, [f"taken from {URL}", *dropped, *mended, *template_notes])


def _usable_entities(release: Release) -> tuple[list[str], list[str]]:
    kept: dict[str, str] = {}
    notes = []
    for name, cells in release.entity_attributes.items():
        if not any(cells.values()):
            notes.append(f"dropped the entity {name!r}: it has no values")
        elif (first := kept.setdefault(name.casefold(), name)) != name:
            notes.append(f"dropped the entity {name!r}: it repeats {first!r}")
    return list(kept.values()), notes


def _best_known_first(names: list[str], bundled: Tables, seed: int) -> list[str]:
    """The archive is alphabetical, so take the bundled table's order, and shuffle the entities that it lacks."""
    ranks = {name.casefold(): rank for rank, name in enumerate(bundled.entities.entity.unique())}
    shuffled = random.Random(seed).sample(names, len(names))
    return sorted(shuffled, key=lambda name: ranks.get(name.casefold(), len(ranks)))


def _entities(release: Release, names: list[str], bundled: Tables) -> tuple[pd.DataFrame, list[str]]:
    columns, notes = {}, []
    for attribute in bundled.spec.attributes:
        cells = [_split_cell(attribute, release.entity_attributes[name].get(attribute, "")) for name in names]
        spellings = _respell({value for cell in cells for value in cell}, attribute, bundled)
        columns[attribute] = [list(dict.fromkeys(spellings.get(value, value) for value in cell)) for cell in cells]
        if not any(cells):
            notes.append(f"{attribute}: the archive has templates and no values; the model's own answers are used")
        if several := sum(len(cell) > 1 for cell in cells):
            notes.append(f"{attribute}: split {several:,} cells that hold several values")
        if spellings:
            notes.append(f"{attribute}: respelt {', '.join(f'{old} as {new}' for old, new in spellings.items())}")
    rows = [
        (name, attribute, values[index], ORIGIN, release.entity_to_split[name])
        for index, name in enumerate(names)
        for attribute, values in columns.items()
    ]
    return pd.DataFrame(rows, columns=["entity", "attribute", "values", "origin", "split"]), notes


def _split_cell(attribute: str, cell: str) -> list[str]:
    """Commas part values, except in a definition. Pronunciations lose their slashes."""
    parts = [cell] if attribute == "Definition" else cell.split(",")
    return [part.strip(" /") for part in parts if part]


def _respell(values: set[str], attribute: str, bundled: Tables) -> dict[str, str]:
    """The new spelling of each value that is misspelt, or that the bundled type knows as an alias of one value."""
    aliases = {} if attribute in GROUPED else bundled.spec.attributes[attribute].aliases
    known = _values(bundled.entities, attribute)
    spellings = {}
    for value in sorted(values):
        mended = MISSPELT.get(value, value)
        owners = [owner for owner, others in aliases.items() if mended in others]
        spellings[value] = owners[0] if len(owners) == 1 and mended not in known else mended
    return {old: new for old, new in spellings.items() if old != new}


def _adapt(attribute: str, spec: AttributeSpec, entities: pd.DataFrame) -> AttributeSpec:
    """A bundled attribute with the archive's own forms, and without aliases that the archive has as values."""
    values = _values(entities, attribute)
    aliases = {
        value: [alias for alias in others if alias not in values]
        for value, others in spec.aliases.items()
        if value in values
    }
    forms = ADDED_FORMS.get(attribute, {}) | spec.forms
    return AttributeSpec(matcher=spec.matcher, origin=ORIGIN, aliases=aliases, forms=forms)


def _values(entities: pd.DataFrame, attribute: str) -> set[str]:
    return set().union(*entities["values"][entities.attribute == attribute])
