"""An entity type's tables, from Wikidata and Wikipedia."""

import sqlite3
from collections import defaultdict
from contextlib import closing

import pandas as pd
import requests

from ravel.errors import RavelError
from ravel.sources.tables import AttributeSpec, Tables
from ravel.sources.wikidata.cache import Cache
from ravel.sources.wikidata.entities import find_entities
from ravel.sources.wikidata.join import Facts, join
from ravel.sources.wikidata.query import TypeQuery, read_query
from ravel.sources.wikidata.sentences import Subject, find_sentences
from ravel.sources.wikidata.service import Service, Unanswered
from ravel.sources.wikidata.settings import WikidataSettings
from ravel.sources.wikidata.sparql import Sparql
from ravel.sources.wikidata.values import find_values
from ravel.sources.wikidata.wikipedia import Wikipedia

LICENCES = ["Wikidata: CC0", "Sentences: CC BY-SA 4.0, the contributors to the Wikipedia page named beside each"]


def pull(base: Tables, settings: WikidataSettings) -> Tables:
    """Pull the type whose folder was read into `base`."""
    query = read_query(base.spec)
    wikidata, wikipedia = Service(settings), Service(settings)
    try:
        with closing(Cache(settings.cache, settings.snapshot)) as cache, requests.Session() as session:
            return _pull(base, query, settings, Sparql(wikidata, cache), Wikipedia(wikipedia, cache, session))
    except Unanswered as error:
        raise RavelError(f"gave up: {error}. Run it again to resume from {settings.cache}") from error
    except sqlite3.DatabaseError as error:
        raise RavelError(f"cannot use snapshot {settings.snapshot!r} in {settings.cache}: {error}") from error


def _pull(base: Tables, query: TypeQuery, settings: WikidataSettings, sparql: Sparql, wikipedia: Wikipedia) -> Tables:
    candidates, notes = find_entities(sparql, query, list(base.entities.entity.unique()))
    items = dict(list(candidates.items())[: settings.max_entities])
    facts: Facts = {}
    for attribute, asked in query.attributes.items():
        used = set(base.entities["values"][base.entities.attribute == attribute].explode().dropna())
        facts[attribute] = find_values(sparql, items, asked, base.spec.attributes[attribute], used)
    entities = join(base, query, items, facts)
    kept = list(entities.entity.unique())

    secrets: dict[str, list[str]] = defaultdict(list)
    for entity, attribute, values in zip(entities.entity, entities.attribute, entities["values"], strict=True):
        found = facts.get(attribute, {}).get(entity)
        secrets[entity] += _spellings(base.spec.attributes[attribute], values) + (found.hints if found else [])
    subjects = [
        Subject(entity, items[entity][0].title if items[entity] else "", secrets[entity] + query.avoid)
        for entity in kept[: settings.sentence_entities]
    ]
    sentences = find_sentences(wikipedia, subjects, query.phrase, settings.sentences_per_entity)
    own = base.templates[base.templates.entity.isna() | base.templates.entity.isin(kept)]
    pulled = pd.DataFrame(sentences, columns=["template", "entity", "page", "revision", "date"])
    pulled = pulled[~pulled.template.isin(own.template)].assign(origin="wikipedia")

    dates = sorted({*entities.date.dropna(), *pulled.date})
    notes.append(f"kept {len(kept)} of {len(candidates)} entities; {len(items) - len(kept)} had no value at all")
    notes += [_coverage(str(attribute), rows) for attribute, rows in entities.groupby("attribute", sort=False)]
    notes.append(f"took {len(pulled)} sentences from Wikipedia, for {pulled.entity.nunique()} entities")
    notes.append(f"snapshot {settings.snapshot!r}, pulled {' to '.join(dict.fromkeys(dates[:1] + dates[-1:]))}")
    spec = base.spec.model_copy(update={"licences": [*LICENCES, *base.spec.licences]})
    return Tables(entities, pd.concat([own, pulled], ignore_index=True), spec, [*base.notes, *notes])


def _spellings(spec: AttributeSpec, values: list[str]) -> list[str]:
    """All that a matcher would accept. Where the model decides the value, that is every spelling of any."""
    tables = [spec.aliases, *spec.forms.values()]
    meant = values + [value for table in tables for value in table if spec.matcher == "consistent"]
    return meant + [spelling for value in meant for table in tables for spelling in table.get(value, [])]


def _coverage(attribute: str, rows: pd.DataFrame) -> str:
    counts = rows.origin.where(rows["values"].map(bool), "unknown").value_counts()
    return f"{attribute}: " + ", ".join(f"{count} {origin}" for origin, count in counts.items())
