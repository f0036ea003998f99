"""`ravel dataset TYPE --source wikidata`, against Oxigraph and MediaWiki."""

import csv
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pandas as pd
import pytest
import requests
from wikimedia_world import AWKWARD

from ravel.sources.folder import BUNDLED, read_folder

TYPES = ["city", "nobel", "verb", "object", "occupation"]


def command(type, folder, sparql, api, *more):
    options = ["--endpoint", sparql, "--wikipedia-api", api, "--cache", folder / "cache", "--out", folder / "out"]
    ravel = [sys.executable, "-c", "from ravel.cli import main; main()"]
    return [*ravel, "dataset", type, "--source", "wikidata", "--contact", "tester@example.org", *options, *more]


class Dataset:
    def __init__(self, folder):
        self.entities = pd.read_parquet(folder / "out" / "entities.parquet")
        self.templates = pd.read_parquet(folder / "out" / "templates.parquet")
        self.names = list(self.entities.entity.unique())

    def values(self, entity, pulled=True):
        rows = self.entities[(self.entities.entity == entity) & ((self.entities.origin == "wikidata") == pulled)]
        return {attribute: "|".join(values) for attribute, values in zip(rows.attribute, rows["values"], strict=True)}

    def sentences(self, entity):
        return list(self.templates.template[self.templates.entity == entity])


def listed(type, entity, *attributes):
    with (BUNDLED / type / "entities.csv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file) if row["entity"] == entity)
    return {attribute: row[attribute] for attribute in attributes}


@pytest.fixture(scope="module")
def built(sparql_url, api_url, user_folder, tmp_path_factory):
    """The commands run side by side, since each spends most of its time keeping to the rate limit."""
    folders = {name: tmp_path_factory.mktemp(name) for name in [*TYPES, "user"]}
    types = {"user": user_folder()}

    def build(name):
        limit = ["--max-entities", "3"] if name == "object" else []
        arguments = command(types.get(name, name), folders[name], sparql_url, api_url, *limit)
        done = subprocess.run(arguments, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return Dataset(folders[name])

    with ThreadPoolExecutor(len(folders)) as pool:
        futures = {name: pool.submit(build, name) for name in folders}
    return lambda name: futures[name].result()


@pytest.mark.parametrize("type", TYPES)
def test_every_type_keeps_its_attributes_and_templates(built, type):
    data, base = built(type), read_folder(BUNDLED / type)
    assert list(data.entities.attribute) == list(base.spec.attributes) * len(data.names)
    assert set(base.templates.template[base.templates.entity.isna()]) <= set(data.templates.template)
    tied = data.templates[data.templates.origin == "wikipedia"]
    assert len(tied) and tied.attribute.isna().all()
    assert list(tied.split) == list(tied.entity.map(dict(zip(data.entities.entity, data.entities.split, strict=True))))


def test_cities(built):
    city = built("city")
    assert city.names == ["Paris", "Tokyo", "Chicago", "Novosibirsk", "Moscow"]
    assert city.values("Paris") == {
        "Country": "France",
        "Continent": "Europe",
        "Language": "French",
        "Latitude": "49",
        "Longitude": "2",
        "Timezone": "Europe/Paris",
    }
    assert list(city.values("Chicago").values()) == [
        *("United States", "North America", "English", "42", "-88", "America/Chicago")
    ]
    assert city.values("Tokyo")["Country"] == "Japan"


def test_a_gap_is_filled_from_the_folder_but_not_from_a_namesake(built):
    city = built("city")
    assert city.values("Novosibirsk", pulled=False) == {"Continent": "Asia"}
    joined = city.entities.set_index(["entity", "attribute"]).origin["Novosibirsk", "Continent"]
    assert joined == read_folder(BUNDLED / "city").spec.attributes["Continent"].origin
    assert city.values("Moscow")["Timezone"] == "America/Los_Angeles"
    assert city.values("Moscow")["Country"] == ""


def test_city_sentences_come_from_the_intro_then_the_article_then_a_search(built):
    city = built("city")
    assert city.sentences("Paris") == ["Most visitors reach %s by train.", "The museums of %s close on Mondays."]
    assert city.sentences("Tokyo") == ["Trains in %s are seldom late."]
    assert city.sentences("Chicago") == ["The wind in %s never rests."]
    assert city.sentences("Novosibirsk") == ["The long line passes %s on its third day."]


def test_ids_revisions_and_dates_are_kept(built, api_url):
    city = built("city")
    item = city.entities[city.entities.entity == "Tokyo"].iloc[0]
    sentence = city.templates[city.templates.entity == "Tokyo"].iloc[0]
    params = {"action": "query", "prop": "revisions", "titles": "Tokyo", "format": "json", "formatversion": 2}
    page = requests.get(api_url, params, timeout=60).json()["query"]["pages"][0]
    assert (item["item"], item.revision) == ("Q9103", "1234")
    assert (sentence.page, sentence.revision) == ("Tokyo", str(page["revisions"][0]["revid"]))
    assert all(abs((date.today() - date.fromisoformat(row.date)).days) <= 1 for row in (item, sentence))


def test_laureates(built):
    nobel = built("nobel")
    assert nobel.names == ["Marie Curie", "Ada Vague"]
    assert nobel.values("Marie Curie") == {
        "Award Year": "1903|1911",
        "Birth Year": "1867",
        "Country of Birth": "Poland",
        "Field": "Chemistry|Physics",
        "Gender": "female",
    }
    assert [nobel.values("Ada Vague")[attribute] for attribute in ("Birth Year", "Country of Birth")] == ["", ""]
    assert nobel.sentences("Marie Curie") == ["The notebooks of %s are kept in lead boxes."]


def test_verbs(built):
    verb = built("verb")
    assert set(verb.names[:2]) == {"walk", "lie"} and verb.names[2:] == ["blorf"]
    assert verb.values("walk") == {
        "Definition": "move on foot",
        "Past Tense": "walked",
        "Pronunciation": "wɔːk",
        "Singular": "walks",
    }
    assert verb.values("lie") == {"Past Tense": "lay|lied", "Singular": "lies"}
    assert verb.values("lie", pulled=False) == listed("verb", "lie", "Definition", "Pronunciation")
    assert verb.values("blorf")["Singular"] == ""
    assert verb.sentences("walk") == ["Many people like to %s after dinner."]


def test_objects(built):
    things = built("object")
    assert things.names[:2] == ["dog", "table"]
    assert things.values("dog") == {"Category": "animal", "Color": "gray", "Size": "cm"}
    assert things.values("dog", pulled=False) == listed("object", "dog", "Texture")
    assert things.values("table") == {"Size": "m"}
    assert things.entities["item"][things.entities.entity == things.names[2]].isna().all()
    assert things.sentences("dog") == ["A tired %s will sleep anywhere."]


def test_occupations(built):
    jobs = built("occupation")
    assert jobs.names == ["teacher", "nurse"]
    assert jobs.values("teacher") == {"Industry": "education"}
    assert jobs.values("nurse", pulled=False) == listed(
        "occupation", "nurse", "Duty", "Gender Bias", "Industry", "Work Location"
    )
    assert jobs.sentences("teacher") == ["A good %s listens with care."]


def test_a_users_type_with_its_own_query(built):
    user = built("user")
    assert user.names == ["Mont Blanc", AWKWARD, "007", "NA"]
    assert user.values("Mont Blanc") == {"Country": "France", "Latitude": "46"}
    assert user.values("NA") == {"Country": "United States of America"}
    assert user.values("NA", pulled=False) == {"Latitude": "28"}
    assert "Few climb %s in winter." in user.sentences("Mont Blanc")


def test_a_killed_pull_resumes_where_it_was(built, proxy, user_folder, tmp_path):
    arguments = command(user_folder(), tmp_path, f"{proxy.url}/sparql", f"{proxy.url}/api.php")
    halfway, killed = threading.Event(), threading.Event()

    def hang(seen, forward):
        if len(proxy.seen) == 7:
            halfway.set()
            killed.wait(60)

    proxy.spoil = hang
    with subprocess.Popen(arguments) as process:
        reached = halfway.wait(60)
        process.kill()
    killed.set()
    assert reached and not (tmp_path / "out" / "entities.parquet").exists()
    *answered, broken = proxy.seen
    assert {seen.service for seen in answered} == {"sparql", "api.php"}

    subprocess.run(arguments, check=True)
    assert proxy.seen[7] == broken and not any(seen in answered for seen in proxy.seen[7:])
    for table in ("entities", "templates"):
        resumed, whole = (getattr(data, table).drop(columns="date") for data in (Dataset(tmp_path), built("user")))
        pd.testing.assert_frame_equal(resumed, whole)
