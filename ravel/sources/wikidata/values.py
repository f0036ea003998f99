"""An attribute's values on Wikidata, spelled as the type's matcher and aliases expect them."""

import re
from collections import defaultdict
from typing import NamedTuple

import tzfpy

from ravel.sources.sheet import tidy
from ravel.sources.tables import AttributeSpec
from ravel.sources.wikidata.entities import LABEL_VARIABLES, LABELS, Item, label
from ravel.sources.wikidata.query import AttributeQuery
from ravel.sources.wikidata.sparql import PREFIXES, Sparql, Term

DEMONYMS = 'OPTIONAL { ?item wdt:P1549 ?demonym FILTER(LANG(?demonym) = "en") }'
POINT = re.compile(r"point\((\S+) (\S+)\)", re.IGNORECASE)
UNKNOWN = "/.well-known/genid/"


class Found(NamedTuple):
    """What Wikidata holds for one entity and attribute."""

    values: list[str]
    hints: list[str]
    """The labels and demonyms behind the values, which would give them away."""
    date: str


def find_values(
    sparql: Sparql, entities: dict[str, list[Item]], query: AttributeQuery, spec: AttributeSpec, used: set[str]
) -> dict[str, Found]:
    """The values of the entities that have any. `used` holds the attribute's values in the type's folder."""
    spellings = _spellings(spec, used)
    found: dict[str, Found] = {}
    for pattern in query.where:
        open_items = {name: items for name, items in entities.items() if name not in found}
        answers = sparql.about((item.iri for items in open_items.values() for item in items), "?value", pattern)
        terms = {iri: [row["value"] for row in answer.content if "value" in row] for iri, answer in answers.items()}
        linked = sorted({term["value"] for group in terms.values() for term in group if _is_item(term)})
        labels = sparql.about(linked, f"{LABEL_VARIABLES} ?demonym", LABELS + DEMONYMS)
        for name, items in open_items.items():
            values, hints = set(), set()
            for term in (term for item in items for term in terms[item.iri]):
                rows = labels[term["value"]].content if _is_item(term) else []
                text = label(rows) if _is_item(term) else _literal(term, spec)
                value = query.rename.get(text, text)
                if value and (value.casefold() in spellings or not query.closed):
                    values.add(spellings.get(value.casefold(), value))
                    hints |= {text, *(row["demonym"]["value"] for row in rows if "demonym" in row)}
            if values:
                found[name] = Found(sorted(values), sorted(hints), answers[items[0].iri].date)
    return found


def _spellings(spec: AttributeSpec, used: set[str]) -> dict[str, str]:
    """The folder's value for each spelling that stands for only one."""
    meanings = defaultdict(set)
    for value, aliases in spec.aliases.items():
        for alias in aliases:
            meanings[alias.casefold()].add(value)
    values = used.union(spec.aliases, *spec.forms.values())
    unique = {alias: min(meant) for alias, meant in meanings.items() if len(meant) == 1}
    return unique | {value.casefold(): value for value in sorted(values)}


def _is_item(term: Term) -> bool:
    return term["type"] == "uri" and term["value"].startswith(PREFIXES["wd"])


def _literal(term: Term, spec: AttributeSpec) -> str:
    """Empty for an unknown value."""
    text = tidy(term["value"])
    if term["type"] == "bnode" or UNKNOWN in text:
        return ""
    if spec.matcher == "ipa":
        return text.strip("/[]")
    if not (point := POINT.search(text)):
        return text
    longitude, latitude = map(float, point.groups())
    if spec.matcher == "timezone":
        # A point on another globe has that globe's IRI in front.
        return "" if point.start() else tzfpy.get_tz(longitude, latitude)
    return {"latitude": str(round(latitude)), "longitude": str(round(longitude))}.get(spec.matcher, text)
