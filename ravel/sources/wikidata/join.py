"""The entities table: Wikidata's values, and the folder's where Wikidata has none."""

from collections import defaultdict

import pandas as pd

from ravel.errors import RavelError
from ravel.sources.tables import Tables
from ravel.sources.wikidata.entities import Item
from ravel.sources.wikidata.query import TypeQuery
from ravel.sources.wikidata.sparql import PREFIXES
from ravel.sources.wikidata.values import Found

Facts = dict[str, dict[str, Found]]
"""By attribute, then by entity."""


def join(base: Tables, query: TypeQuery, entities: dict[str, list[Item]], facts: Facts) -> pd.DataFrame:
    """A row per entity and attribute, without the entities of which no fact is known."""
    folder: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for entity, attribute, values in base.entities[["entity", "attribute", "values"]].itertuples(index=False):
        if values:
            folder[entity.casefold()][attribute] = values
    factual = {attribute for attribute, spec in base.spec.attributes.items() if spec.matcher != "consistent"}
    rows: list[tuple[object, ...]] = []
    for entity, items in entities.items():
        pulled = {attribute: found[entity] for attribute, found in facts.items() if entity in found}
        listed = folder[entity.casefold()]
        comparable = pulled.keys() & listed.keys() & set(query.identity)
        if any(set(pulled[attribute].values).isdisjoint(listed[attribute]) for attribute in comparable):
            listed = {}
        if factual and factual.isdisjoint([*pulled, *listed]):
            continue
        ids = "|".join(item.iri.removeprefix(PREFIXES["wd"]) for item in items) or None
        revisions = "|".join(item.revision for item in items) or None
        for attribute, spec in base.spec.attributes.items():
            if found := pulled.get(attribute):
                rows.append((entity, attribute, found.values, "wikidata", ids, revisions, found.date))
            else:
                date = items[0].date if items else None
                origin = spec.origin if attribute in listed or attribute not in facts else "wikidata"
                rows.append((entity, attribute, listed.get(attribute, []), origin, ids, revisions, date))
    if not rows:
        raise RavelError("none of the items found has a value; check wikidata.attributes in type.yaml")
    return pd.DataFrame(rows, columns=["entity", "attribute", "values", "origin", "item", "revision", "date"])
