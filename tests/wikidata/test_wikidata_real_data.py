"""Real entities and recorded replies of the live services, from ../shared/data."""

import gzip
import json
import re
from collections import defaultdict
from contextlib import closing

import pytest
import requests
from wikibase_rdf import HEADER, from_json, lexeme, text
from wikimedia_servers import Reply, oxigraph, shared
from wikimedia_world import PAST, THIRD

from ravel.sources.folder import BUNDLED, read_folder
from ravel.sources.wikidata.cache import Cache
from ravel.sources.wikidata.pull import pull
from ravel.sources.wikidata.sentences import templates
from ravel.sources.wikidata.service import Service
from ravel.sources.wikidata.sparql import Sparql
from ravel.sources.wikidata.wikipedia import Wikipedia

PROPERTIES = ["P31", "P17", "P30", "P37", "P625", "P166", "P569", "P19", "P21"]
MUNGED = """
attributes: {Latitude: {matcher: latitude}, Zone: {matcher: timezone}}
wikidata:
  items: VALUES ?item { wd:Q42 wd:Q513 wd:L4082 }
  attributes:
    Latitude: ?item wdt:P625 ?value
    Zone: ?item wdt:P625 ?value
    Country: ?item wdt:P17 ?value
    Born: ?item p:P569/psv:P569/wikibase:timeValue ?time BIND(YEAR(?time) AS ?value)
    Plural: ?item ontolex:lexicalForm [ wikibase:grammaticalFeature wd:Q146786 ; ontolex:representation ?value ]
"""


def load(name):
    return json.loads(shared(name).read_bytes())


@pytest.fixture(scope="module")
def verbs():
    """Every tenth verb's rows."""
    rows = defaultdict(list)
    for row in load("wikidata/english_verbs_2024.json"):
        rows[row["infinitive"]].append(row)
    return {verb: rows[verb] for verb in sorted(rows)[::10] if verb.islower()}


@pytest.fixture(scope="module")
def real_url(tmp_path_factory, verbs):
    dump = json.loads(gzip.decompress(shared("wikidata/dump-2015-1000.json.gz").read_bytes()))
    munged = [shared(f"wikidata/{id}-munged.ttl") for id in ("Q42", "Q513", "L4082")]
    entities = {entity["id"].upper(): entity for entity in [*dump, load("wikidata/Q60.json")]}
    turtle = [from_json(entity, PROPERTIES) for id, entity in entities.items() if id not in ("Q42", "Q513")]
    features = {"simpPast": PAST, "presTPS": THIRD, "pastPart": ["Q1230649"]}
    for number, (verb, rows) in enumerate(verbs.items()):
        forms = [(row[key], features[key]) for row in rows for key in features if key in row]
        turtle.append(lexeme(f"L{100_000 + number}", verb, forms))
    bank = load("wikidata/L3354.json")
    forms = [(form["representations"]["en"]["value"], form["grammaticalFeatures"]) for form in bank["forms"]]
    senses = [text(sense["glosses"]["en"]["value"]) for sense in bank["senses"]]
    turtle.append(lexeme(bank["id"], "bank", forms, senses, bank["lexicalCategory"]))
    with oxigraph(tmp_path_factory.mktemp("real"), HEADER + "".join(turtle), *munged) as url:
        yield url


@pytest.fixture
def pulled(real_url, settings):
    def values(folder):
        table = pull(read_folder(folder), settings(endpoints=[real_url], sentence_entities=0)).entities
        found = defaultdict(dict)
        for row in table[table.origin == "wikidata"].to_dict("records"):
            if row["values"]:
                found[row["entity"]][row["attribute"]] = row["values"]
        return found

    return values


@pytest.fixture
def clients(settings):
    with closing(Cache(settings().cache, "recorded")) as cache, requests.Session() as session:
        yield Sparql(Service(settings()), cache), Wikipedia(Service(settings()), cache, session)


def replay(proxy, *bodies):
    replies = iter(bodies)
    proxy.spoil = lambda seen, forward: Reply(200, json.dumps(next(replies)).encode())


def test_real_cities_agree_with_geonames(pulled):
    cities = pulled(BUNDLED / "city")
    assert len(cities) >= 55 and next(iter(cities)) == "Rome"
    assert cities["Lisbon"]["Country"] == ["Portugal"]
    geonames = read_folder(BUNDLED / "city").entities.set_index(["entity", "attribute"])["values"]
    for attribute, slack in {"Latitude": 1, "Longitude": 1, "Timezone": None, "Country": None}.items():
        both = [name for name in cities if attribute in cities[name] and (name, attribute) in geonames]
        pairs = {name: (cities[name][attribute][0], geonames[name, attribute][0]) for name in both}
        differ = {name for name, (a, b) in pairs.items() if (abs(int(a) - int(b)) > slack if slack else a != b)}
        assert len(both) >= 10 and differ <= {"Victoria"}


def test_real_laureates(pulled):
    laureates = pulled(BUNDLED / "nobel")
    facts = {name: (values["Birth Year"], values["Field"][0]) for name, values in laureates.items()}
    assert facts == {
        "Albert Einstein": (["1879"], "Physics"),
        "Andrei Sakharov": (["1921"], "Peace"),
        "Kofi Annan": (["1938"], "Peace"),
        "Dag Hammarskjöld": (["1905"], "Peace"),
    }
    assert laureates["Albert Einstein"]["Award Year"] == ["1921"]


def test_real_verb_forms(pulled, verbs):
    found = pulled(BUNDLED / "verb")
    assert len(found) > 500 and found.keys() <= verbs.keys()
    for verb, rows in verbs.items():
        for attribute, key in {"Past Tense": "simpPast", "Singular": "presTPS"}.items():
            assert set(found[verb].get(attribute, [])) == {row[key] for row in rows if key in row}


def test_entities_as_the_query_service_stores_them(pulled, user_folder):
    found = pulled(user_folder(MUNGED, "entity,Country,Latitude,Zone,Born,Plural\n"))
    assert list(found) == ["Mount Everest", "Douglas Adams", "food"]
    assert found["Mount Everest"]["Latitude"] == ["28"]
    assert found["Mount Everest"]["Zone"] in (["Asia/Kathmandu"], ["Asia/Shanghai"])
    assert (found["Douglas Adams"], found["food"]) == ({"Born": ["1952"]}, {"Plural": ["foods"]})


@pytest.mark.parametrize("name", ["Q193484", "Q212", "optional_values"])
def test_recorded_query_results(clients, proxy, name):
    recorded = load(f"sparql/{name}.json")
    replay(proxy, recorded)
    assert clients[0].select("*", "?s ?p ?o") == recorded["results"]["bindings"]


def test_recorded_search(clients, proxy):
    replay(proxy, load("wikipedia/search.json")[0]["body"])
    assert clients[1].search("Python programming")[:2] == ["Python (programming language)", "History of Python"]


@pytest.mark.parametrize(
    ("name", "title"), [("missing", "NonExistentPage_WikiAPI_Test_12345"), ("disambiguation", "Template")]
)
def test_recorded_pages_that_are_no_articles(clients, proxy, name, title):
    replay(proxy, load(f"wikipedia/{name}.json")[0]["body"])
    assert clients[1].pages([title], intro=True) == {}


def test_recorded_redirect(clients, proxy):
    body = load("wikipedia/redirect.json")[0]["body"]
    body["query"]["pages"]["37008"]["extract"] = "Some text."
    replay(proxy, body)
    page = clients[1].pages(["communist Party"], intro=True)["communist Party"]
    assert (page.title, page.revision) == ("Communist party", 1276297586)


def test_a_continued_reply_is_merged(clients, proxy):
    info, *_, extract = (entry["body"] for entry in load("wikipedia/intro.json"))
    more = {"excontinue": "1", "continue": "||info|pageprops"}
    replay(proxy, info | {"continue": more}, extract)
    page = clients[1].pages(["Celtuce"], intro=True)["Celtuce"]
    assert page.revision == 1194071915 and page.text.startswith("Celtuce")
    assert more.items() <= proxy.seen[1].params.items()


def test_sentences_of_a_recorded_article():
    article = load("wikipedia/extract.json")[0]["body"]["query"]["pages"]["23862"]["extract"]
    found = list(templates(article, "Python", ["Guido van Rossum", "1991"]))
    assert len(found) >= 20
    for template in found:
        assert template.replace("%s", "Python") in " ".join(article.split())
        assert re.fullmatch(r"[A-Z].* %s\W.*", template) and not re.search("Python|Guido van Rossum|1991", template)
