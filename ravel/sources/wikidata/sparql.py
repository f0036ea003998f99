"""The client of the Wikidata query service."""

import json
import math
from collections.abc import Iterable
from functools import partial
from http.client import HTTPException
from typing import cast
from urllib.error import HTTPError

from pydantic import BaseModel, ValidationError
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed, SPARQLWrapperException

from ravel.errors import RavelError
from ravel.sources.wikidata.cache import Answer, Cache
from ravel.sources.wikidata.service import Service, TimedOut, Unanswered, refusal

PREFIXES = {
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "psv": "http://www.wikidata.org/prop/statement/value/",
    "psn": "http://www.wikidata.org/prop/statement/value-normalized/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "schema": "http://schema.org/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dct": "http://purl.org/dc/terms/",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
}
PROLOGUE = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items())

Term = dict[str, str]
"""`type`, `value`, and a literal's `xml:lang` or `datatype`."""
Row = dict[str, Term]


class _Results(BaseModel):
    bindings: list[Row]


class _Reply(BaseModel):
    results: _Results


class Sparql:
    """Cached SELECT queries, sent to the first endpoint that still answers."""

    def __init__(self, service: Service, cache: Cache) -> None:
        self._service, self._cache = service, cache
        self._endpoints = list(service.settings.endpoints)

    def select(self, variables: str, pattern: str) -> list[Row]:
        """The rows of one query."""
        query = f"SELECT DISTINCT {variables} WHERE {{ {{\n{pattern}\n}} }}"
        return self._cache.answer(query, partial(self._rows, query)).content

    def about(self, items: Iterable[str], variables: str, pattern: str) -> dict[str, Answer]:
        """For each IRI, the rows in which it is `?item`."""
        return self._batched("item", {item: f"<{item}>" for item in items}, variables, pattern)

    def named(self, names: Iterable[str], variables: str, pattern: str) -> dict[str, Answer]:
        """For each name, the rows in which it is `?name`, in English or in all languages."""
        # A JSON string is also a SPARQL string.
        quoted = {name: json.dumps(name, ensure_ascii=False) for name in names}
        terms = {name: f"{text}@en {text}@mul" for name, text in quoted.items()}
        return self._batched("name", terms, variables, pattern)

    def _batched(self, key: str, terms: dict[str, str], variables: str, pattern: str) -> dict[str, Answer]:
        head = f"SELECT DISTINCT ?{key} {variables} WHERE {{ VALUES ?{key}"

        def fetch(batch: list[str]) -> dict[str, list[Row]]:
            query = f"{head} {{ {' '.join(terms[one] for one in batch)} }}\n{pattern}\n}}"
            rows: dict[str, list[Row]] = {one: [] for one in batch}
            for row in self._rows(query, divisible=len(batch) > 1):
                rows[row.pop(key)["value"]].append(row)
            return rows

        return self._cache.answers(head + pattern, terms, self._service.settings.batch_size, fetch)

    def _rows(self, query: str, divisible: bool = False) -> list[Row]:
        while True:
            try:
                return self._service.call(partial(self._send, self._endpoints[0], query), divisible)
            except Unanswered as error:
                if len(self._endpoints) == 1 or (divisible and isinstance(error, TimedOut)):
                    raise
                del self._endpoints[0]

    def _send(self, url: str, query: str) -> list[Row]:
        client = SPARQLWrapper(url, returnFormat=JSON, agent=self._service.agent)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(math.ceil(self._service.settings.timeout))
        client.setQuery(PROLOGUE + query)
        try:
            with client.query().response as response:
                body = response.read()
        except QueryBadFormed as error:
            said = " ".join(str(error).partition("Response:")[2].split())[:300]
            raise RavelError(f"{url} rejected the query {' '.join(query.split())[-200:]!r}: {said}") from error
        except (HTTPError, SPARQLWrapperException) as error:
            # SPARQLWrapper raises its own errors while it handles the one that has the status and the headers.
            status = error if isinstance(error, HTTPError) else cast(HTTPError, error.__context__)
            raise refusal(url, status.code, status.headers["Retry-After"]) from error
        except (TimeoutError, HTTPException) as error:
            raise TimedOut(f"{url} did not finish its reply ({type(error).__name__})") from error
        except OSError as error:
            raise Unanswered(f"{url} cannot be reached ({error})") from error
        try:
            return _Reply.model_validate_json(body).results.bindings
        except ValidationError as error:
            # A query that runs out of time can end as a success whose JSON breaks off.
            raise TimedOut(f"{url} sent a reply that is cut or is no query result") from error
