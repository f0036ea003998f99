"""Turtle in the shape that the Wikidata query service stores."""

import json
from itertools import count
from typing import NamedTuple

HEADER = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix s: <http://www.wikidata.org/entity/statement/> .
@prefix v: <http://www.wikidata.org/value/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix psn: <http://www.wikidata.org/prop/statement/value-normalized/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
@prefix schema: <http://schema.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix geo: <http://www.opengis.net/ont/geosparql#> .
@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> .
"""
UNKNOWN = "<http://www.wikidata.org/.well-known/genid/0123456789abcdef>"
_ids = count(1)


class Claim(NamedTuple):
    term: str
    rank: str = "Normal"
    qualifiers: tuple = ()
    node: str = ""


def text(string, language="en"):
    return f"{json.dumps(string, ensure_ascii=False)}@{language}"


def point(longitude, latitude):
    return f'"Point({longitude} {latitude})"^^geo:wktLiteral'


def when(year, precision=9, **options):
    term = f'"{year:04}-01-01T00:00:00Z"^^xsd:dateTime'
    return Claim(term, node=f"[ wikibase:timeValue {term} ; wikibase:timePrecision {precision} ]", **options)


def metres(amount):
    return Claim(str(amount), node=f"[ wikibase:quantityAmount {amount} ]")


def item(id, label, sitelinks=0, title=None, language="en", revision=77, **claims):
    """A claim is a term, a Claim or a list of those. A qualifier is a property and a Claim."""
    lines = [f"wd:{id} wikibase:sitelinks {sitelinks} ; schema:version {revision} ."]
    if label:
        lines.append(f"wd:{id} rdfs:label {text(label, language)} .")
    if title:
        lines.append(
            f"<https://en.wikipedia.org/wiki/{id}> schema:about wd:{id} ; schema:name {text(title)} ; "
            "schema:isPartOf <https://en.wikipedia.org/> ."
        )
    for prop, given in claims.items():
        group = [one if isinstance(one, Claim) else Claim(one) for one in (given if type(given) is list else [given])]
        best = "Preferred" if any(claim.rank == "Preferred" for claim in group) else "Normal"
        for claim in group:
            node = f"s:{id}-{next(_ids)}"
            lines.append(f"wd:{id} p:{prop} {node} .")
            lines.append(f"{node} ps:{prop} {claim.term} ; wikibase:rank wikibase:{claim.rank}Rank .")
            if claim.rank == best:
                lines.append(f"wd:{id} wdt:{prop} {claim.term} . {node} a wikibase:BestRank .")
            if claim.node:
                lines.append(f"{node} {'psn' if 'quantity' in claim.node else 'psv'}:{prop} {claim.node} .")
            for name, value in claim.qualifiers:
                lines.append(f"{node} pq:{name} {value.term} .")
                if value.node:
                    lines.append(f"{node} pqv:{name} {value.node} .")
    return "\n".join(lines) + "\n"


def lexeme(id, lemma, forms, senses=(), category="Q24905", statements=0):
    """A form is a spelling, its grammatical features and, optionally, its pronunciation."""
    lines = [
        f"wd:{id} wikibase:lemma {text(lemma)} ; dct:language wd:Q1860 ; wikibase:lexicalCategory wd:{category} ; "
        f"wikibase:statements {statements} ; schema:version 88 ."
    ]
    for number, (spelling, features, *sounds) in enumerate(forms):
        form = f"wd:{id}-F{number}"
        lines.append(f"wd:{id} ontolex:lexicalForm {form} . {form} ontolex:representation {text(spelling)} .")
        lines += [f"{form} wikibase:grammaticalFeature wd:{feature} ." for feature in features]
        lines += [f'{form} wdt:P898 "{sound}" .' for sound in sounds]
    for number, sense in enumerate(senses):
        lines.append(f"wd:{id} ontolex:sense wd:{id}-S{number} . wd:{id}-S{number} skos:definition {sense} .")
    return "\n".join(lines) + "\n"


def from_json(entity, properties):
    """An item of a JSON dump, with the given properties."""
    labels, sitelinks, claims = (entity.get(key) or {} for key in ("labels", "sitelinks", "claims"))
    return item(
        entity["id"].upper(),
        labels.get("en", {}).get("value"),
        len(sitelinks),
        sitelinks.get("enwiki", {}).get("title"),
        **{prop: [_statement(claim) for claim in claims[prop]] for prop in properties if prop in claims},
    )


def _statement(claim):
    qualifiers = claim.get("qualifiers", {})
    kept = tuple((name, _snak(snak)) for name in ("P582", "P585") for snak in qualifiers.get(name, []))
    return _snak(claim["mainsnak"])._replace(rank=claim["rank"].title(), qualifiers=kept)


def _snak(snak):
    match snak.get("datavalue", {}).get("value"):
        case {"numeric-id": number}:
            return Claim(f"wd:Q{number}")
        case {"longitude": longitude, "latitude": latitude}:
            return Claim(point(longitude, latitude))
        case {"time": time, "precision": precision}:
            return when(int(time[1:].split("-")[0]), precision)
    return Claim(UNKNOWN)
