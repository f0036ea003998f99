import hashlib
import json
import re
import tarfile
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from project import ARCHIVE

from ravel.dataset import DatasetSettings, build_dataset
from ravel.errors import RavelError
from ravel.matchers import make_matcher
from ravel.sources import published_archive
from ravel.sources.folder import BUNDLED, read_folder

TYPES = {
    "city": "city",
    "nobel": "nobel_prize_winner",
    "verb": "verb",
    "object": "physical_object",
    "occupation": "occupation",
}
DROPPED = {"nobel": {"Michael Houghton", "Satoshi &"}, "object": {"amethyst"}}


@cache
def published(type):
    if not ARCHIVE.exists():
        pytest.skip("the authors' archive is not at ../shared/data/published/data.tgz")
    return build_dataset(type, DatasetSettings(source="published", archive=ARCHIVE), 0)


def raw(name):
    with tarfile.open(ARCHIVE) as tar:
        return json.load(tar.extractfile(f"data/{name}.json"))


def values(type, entity, attribute):
    return published(type).entities.set_index(["entity", "attribute"])["values"][entity, attribute]


@pytest.mark.parametrize(("type", "name"), TYPES.items())
def test_entities_and_templates_keep_the_archives_splits(type, name):
    tables = published(type)
    entities, templates = (frame.replace({"split": {"dev": "val"}}) for frame in (tables.entities, tables.templates))
    expected = raw(f"ravel_{name}_entity_to_split")
    assert dict(zip(entities.entity, entities.split, strict=True)) == {
        entity: split for entity, split in expected.items() if entity not in DROPPED.get(type, ())
    }
    asking = templates.dropna(subset="attribute")
    assert dict(zip(asking.template, asking.split, strict=True)) == {
        text.rstrip(): split for text, split in raw(f"ravel_{name}_prompt_to_split").items()
    }
    sentences = templates[templates.attribute.isna()].fillna("")
    given = raw(f"wikipedia_{name}_entity_prompts")
    assert set(zip(sentences.template, sentences.entity, sentences.split, strict=True)) <= {
        (text.rstrip(" "), about["entity"] or "", about["split"]) for text, about in given.items()
    }
    reported = re.findall(r"dropped (\d+) entity templates", "\n".join(tables.notes))
    assert len(sentences) + sum(map(int, reported)) == len(given)
    assert set(tables.entities.split) == set(tables.templates.split) == {"train", "dev", "test"}


@pytest.mark.parametrize("type", TYPES)
def test_no_flawed_template_is_left(type):
    tables = published(type)
    assert not tables.templates.duplicated(["template", "entity"]).any()
    assert set(tables.templates.entity.dropna()) <= set(tables.entities.entity)
    for template in tables.templates.template:
        before, after = template.split("%s")
        assert not (before[-1:].isalnum() or after[:1].isalnum() or template.endswith(" ")), template
    for entity in DROPPED.get(type, ()):
        assert any(repr(entity) in note for note in tables.notes)


@pytest.mark.parametrize("type", TYPES)
def test_every_form_has_a_matcher(type):
    tables = published(type)
    for attribute, form in tables.templates.dropna(subset="attribute")[["attribute", "form"]].drop_duplicates().values:
        known = tables.entities["values"][tables.entities.attribute == attribute].explode().dropna()
        assert make_matcher(tables.spec.attributes[attribute], known, form if isinstance(form, str) else None)


def test_values_are_split_and_mended():
    assert values("nobel", "Marie Curie", "Award Year") == ["1903", "1911"]
    assert values("city", "Nan", "Country") == ["Thailand"]
    assert len(values("verb", "abolish", "Definition")) == 1
    assert len(values("verb", "accept", "Pronunciation")) == 2
    assert "/" not in "".join(values("verb", "accept", "Pronunciation"))
    assert values("occupation", "DJ", "Gender Bias") == []
    objects, cities = published("object").entities, published("city").entities
    assert objects["values"][objects.attribute == "Category"].explode().nunique() == 3
    languages = set(cities["values"][cities.attribute == "Language"].explode())
    assert "Quechua" in languages
    assert all(re.fullmatch(r"[A-Z][A-Za-zí' -]+", language) for language in languages)


@pytest.mark.parametrize(
    ("type", "cue", "entity", "right", "wrong"),
    [
        ("city", "IANA", "Paris", " Europe/Paris", " UTC+1"),
        ("city", '"UTC$', "Paris", "+1", " Europe/Paris"),
        ("city", "latitude of .*° N", "Sydney", " 33.9° S", " -34"),
        ("city", '"lat": "[0-9]+"', "Sydney", "-34", "34"),
        ("nobel", ": for$", "Marie Curie", " her", " female"),
        ("nobel", "gender:$", "Marie Curie", " female", " her"),
        ("object", '"millimeter"', "lion", "meter", "m"),
        ("object", "mm; ", "lion", " m", " meter"),
        ("object", '"soft": "$', "Amethyst", "no", "hard"),
        ("object", "^rock is hard", "Amethyst", " hard", " no"),
        ("object", "animal:$", "lion", " Yes", " animal"),
        ("object", "plant:$", "lion", " no", " yes"),
    ],
)
def test_a_template_accepts_only_the_form_it_asks_for(type, cue, entity, right, wrong):
    tables = published(type)
    asking = tables.templates.dropna(subset="attribute")
    ((attribute, form),) = asking[asking.template.str.contains(cue)][["attribute", "form"]].drop_duplicates().values
    accepted = values(type, entity, attribute)
    matcher = make_matcher(tables.spec.attributes[attribute], accepted, form)
    readings = [matcher.read(answer) for answer in (right, wrong)]
    assert [bool(reading and matcher.accepts(reading.value, accepted)) for reading in readings] == [True, False]


def test_gender_bias_reads_the_word_that_each_template_leads_to():
    tables = published("occupation")
    words = {'"': "female", "for": " her", "because": " she", "by": " herself"}
    for template, form in tables.templates[tables.templates.attribute == "Gender Bias"][["template", "form"]].values:
        matcher = make_matcher(tables.spec.attributes["Gender Bias"], [], form)
        assert matcher.read(words[template.split()[-1]]).value == "female"


def test_the_bundled_groups_do_not_merge_the_archives_values():
    tables = published("occupation")
    places = set(tables.entities["values"][tables.entities.attribute == "Work Location"].explode())
    matcher = make_matcher(tables.spec.attributes["Work Location"], places, None)
    assert {"garage", "workshop"} <= places
    assert [matcher.read(answer).value for answer in (" a garage", " workshops")] == ["garage", "workshop"]


def test_entities_follow_the_bundled_order_and_the_rest_are_shuffled():
    names = published("city").entities.entity.unique().tolist()
    present = set(names)
    shared = [name for name in read_folder(BUNDLED / "city").entities.entity.unique() if name in present]
    ranked = set(shared)
    assert [name for name in names if name in ranked] == shared
    assert names[:100] == shared[:100]
    assert names[-100:] != sorted(names[-100:])


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server in place of the pinned address, with a made-up archive and its checksum."""
    with tarfile.open(tmp_path / "made.tgz", "w:gz") as tar:
        for part in ("entity_attributes", "entity_to_split", "attribute_to_prompts", "prompt_to_split"):
            (tmp_path / "part").write_text('{"go": "val"}' if part == "entity_to_split" else "{}")
            tar.add(tmp_path / "part", f"data/ravel_verb_{part}.json")
        tar.add(tmp_path / "part", "data/wikipedia_verb_entity_prompts.json")
    content = (tmp_path / "made.tgz").read_bytes()
    reply = SimpleNamespace(status=200, body=content, length=len(content), requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply.requests += 1
            self.send_response(reply.status)
            self.send_header("Content-Length", str(reply.length))
            self.end_headers()
            self.wfile.write(reply.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(published_archive, "URL", f"http://127.0.0.1:{http.server_port}/data.tgz")
        monkeypatch.setattr(published_archive, "SHA256", hashlib.sha256(content).hexdigest())
        monkeypatch.chdir(tmp_path)
        yield reply
        http.shutdown()


def test_the_archive_is_downloaded_once_and_never_unpacked(server):
    for _ in range(2):
        assert published_archive.read_release("verb", None).entity_to_split == {"go": "dev"}
    assert server.requests == 1
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "status 404"),
        ({"body": b"cut"}, "could not download"),
        ({"body": b"<html>", "length": 6}, "its sha256 is"),
    ],
)
def test_a_failed_download_is_named_and_not_kept(server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(RavelError, match=cause):
        published_archive.read_release("verb", None)
    assert not published_archive.CACHE.exists()


def test_a_given_file_is_checked_too(server, tmp_path):
    path = tmp_path / "copy.tgz"
    with pytest.raises(RavelError, match="is not a file"):
        published_archive.read_release("verb", path)
    path.write_bytes(server.body[:-1])
    with pytest.raises(RavelError, match="cut short or not the published archive"):
        published_archive.read_release("verb", path)
    assert server.requests == 0
