"""Which items are a type's entities, and what they are called."""

from collections import defaultdict
from typing import NamedTuple

from ravel.errors import RavelError
from ravel.sources.sheet import tidy
from ravel.sources.wikidata.query import TypeQuery
from ravel.sources.wikidata.sparql import PREFIXES, Row, Sparql

DOMINANCE = 2
"""An item stands for its name if it has this many times the sitelinks of any namesake."""
LABEL_VARIABLES = "?en ?mul ?lemma"
LABELS = """
OPTIONAL { ?item rdfs:label ?en FILTER(LANG(?en) = "en") }
OPTIONAL { ?item rdfs:label ?mul FILTER(LANG(?mul) = "mul") }
OPTIONAL { ?item wikibase:lemma ?lemma FILTER(LANG(?lemma) = "en") }
"""
DETAILS = """
OPTIONAL { ?item wikibase:sitelinks ?sitelinks }
OPTIONAL { ?item wikibase:statements ?statements }
OPTIONAL { ?item schema:version ?revision }
OPTIONAL { ?article schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> ; schema:name ?title }
"""


class Item(NamedTuple):
    """A Wikidata item or lexeme."""

    iri: str
    label: str
    sitelinks: int
    statements: int
    revision: str
    title: str
    """Of its article in the English Wikipedia; empty if it has none."""
    date: str


def label(rows: list[Row]) -> str:
    """The English name in the rows of the `LABELS` pattern; empty if there is none."""
    return tidy(_first(rows, "en") or _first(rows, "mul") or _first(rows, "lemma"))


def find_entities(sparql: Sparql, query: TypeQuery, listed: list[str]) -> tuple[dict[str, list[Item]], list[str]]:
    """Each entity's items, best known first, and notes. `listed` holds the folder's entities, in its order."""
    found = _find_items(sparql, query, listed)
    variables = f"{LABEL_VARIABLES} ?sitelinks ?statements ?revision ?title"
    namesakes = defaultdict(list)
    for iri, (rows, date) in sparql.about(sorted(found), variables, LABELS + DETAILS).items():
        counts = int(_first(rows, "sitelinks") or 0), int(_first(rows, "statements") or 0)
        for name in found[iri] or [label(rows)]:
            item = Item(iri, name, *counts, _first(rows, "revision"), _first(rows, "title"), date)
            namesakes[name.casefold()].append(item)
    unnamed = namesakes.pop("", [])
    chosen = [items for group in namesakes.values() if (items := _choose(group, query))]
    if not chosen:
        raise RavelError("the type's query found no item with an English name of its own; check wikidata.items")
    rank = {name.casefold(): place for place, name in enumerate(listed)}

    def fame(items: list[Item]) -> tuple[int, int, int, str]:
        best = items[0]
        return -best.sitelinks, rank.get(best.label.casefold(), len(rank)), -best.statements, best.label

    entities = {items[0].label: items for items in sorted(chosen, key=fame)}
    notes = [f"the query found {len(found)} items"]
    if unnamed:
        notes.append(f"dropped {len(unnamed)} items without an English name")
    if shared := len(namesakes) - len(chosen):
        notes.append(f"took no item for {shared} names that several share, none of them dominant")
    if query.by_name:
        entities |= {name: [] for name in listed if name not in entities}
    return entities, notes


def _find_items(sparql: Sparql, query: TypeQuery, listed: list[str]) -> dict[str, set[str]]:
    """The items' IRIs, each with the listed names that led to it."""
    found: dict[str, set[str]] = defaultdict(set)
    for pattern in query.items:
        if query.by_name:
            for name, answer in sparql.named(listed, "?item", pattern).items():
                for iri in _iris(answer.content):
                    found[iri].add(name)
        else:
            found |= {iri: set() for iri in _iris(sparql.select("?item", pattern))}
    return found


def _iris(rows: list[Row]) -> list[str]:
    return [row["item"]["value"] for row in rows if row.get("item", {}).get("value", "").startswith(PREFIXES["wd"])]


def _choose(namesakes: list[Item], query: TypeQuery) -> list[Item]:
    """A prompt holds only the name, so it cannot tell namesakes apart."""
    best, *others = sorted(namesakes, key=lambda item: (-item.sitelinks, -item.statements, item.iri))
    if query.namesakes == "merge":
        return [best, *(item for item in others if item.label == best.label)]
    return [best] if all(best.sitelinks >= max(1, DOMINANCE * item.sitelinks) for item in others) else []


def _first(rows: list[Row], variable: str) -> str:
    return min((row[variable]["value"] for row in rows if variable in row), default="")
