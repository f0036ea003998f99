"""Versions of an instance: published through a DVC remote, downloaded, loaded elsewhere and exported."""

import hashlib
import io
import json
import shutil

import datasets
import pandas as pd
import pytest
from project import ROOT, SMALL, commit, configure, copy_project, stages_run, succeed
from transformers import AutoTokenizer

import ravel
from ravel.dataset import read_dataset

SIZES = {"v1": 200, "v2": 120}


@pytest.fixture(scope="module")
def published(tmp_path_factory, planted_model):
    """A publisher's project, a second clone without its cache, and the pairs of each version."""
    home, pairs = tmp_path_factory.mktemp("published"), {}
    first = home / "first"
    copy_project(first, {"model.name": str(planted_model()[0]), "methods": ["none"], **SMALL})
    succeed(first, "dvc", "remote", "add", "--default", "store", home / "remote")
    for version, size in SIZES.items():
        configure(first, {"quick.pairs.train": size})
        succeed(first, "dvc", "repro", "pairs")
        commit(first)
        succeed(first, "git", "tag", version)
        succeed(first, "dvc", "push", "pairs@toy", "dataset@toy")
        pairs[version] = ravel.load_pairs(first / "data/instance/toy")
    succeed(home, "git", "clone", "first", "second")
    return first, home / "second", pairs


@pytest.mark.parametrize("version", SIZES)
def test_each_version_downloads_from_a_second_clone(published, version, tmp_path):
    _, second, pairs = published
    got = ravel.load_pairs(second, entity_type="toy", rev=version)
    pd.testing.assert_frame_equal(got, pairs[version])
    assert got.attrs == pairs[version].attrs and (got["split"] == "train").sum() == 2 * SIZES[version]
    for kind in ("instance", "dataset"):
        succeed(tmp_path, "dvc", "get", second, f"data/{kind}/toy", "--rev", version, "--out", kind)
    pd.testing.assert_frame_equal(ravel.load_pairs(tmp_path / "instance"), got)
    assert read_dataset(tmp_path / "dataset").entities["entity"].nunique() == 96


@pytest.mark.parametrize("wrong", [{"rev": "v3"}, {"entity_type": "city"}, {"entity_type": "../../../outside"}])
def test_a_version_that_is_not_there_is_named(published, wrong):
    with pytest.raises(ravel.RavelError, match="cannot get the"):
        ravel.load_pairs(published[1], **{"entity_type": "toy", "rev": "v1"} | wrong)


def test_an_error_shows_no_token():
    with pytest.raises(ravel.RavelError, match=r"from http://127\.0\.0\.1:1/repo at v1") as caught:
        ravel.load_pairs("http://me:secret@127.0.0.1:1/repo", entity_type="toy", rev="v1")
    assert "secret" not in str(caught.value) and caught.value.__suppress_context__


def test_a_manifest_describes_its_folder(published):
    folder = published[0] / "data/instance/toy"
    manifest = json.loads((folder / "manifest.json").read_text())
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*.*") if path.name != "manifest.json"}
    assert manifest["checksums"] == {name: hashlib.sha256(p.read_bytes()).hexdigest() for name, p in files.items()}
    assert manifest["counts"]["pairs"] == published[2]["v2"]["split"].value_counts().to_dict()
    assert manifest["parameters"]["pairs"]["train"] == 120 and manifest["model"] == published[2]["v2"].attrs["model"]


def test_a_changed_file_is_refused_and_a_folder_from_before_manifests_opens(published, tmp_path):
    folder = shutil.copytree(published[0] / "data/instance/toy", tmp_path / "toy")
    published[2]["v1"].to_parquet(folder / "pairs.parquet")
    with pytest.raises(ravel.RavelError, match=r"pairs\.parquet is cut short or changed"):
        ravel.load_pairs(folder)
    (folder / "manifest.json").unlink()
    assert ravel.load_pairs(folder).equals(published[2]["v1"])


def test_the_files_load_in_hugging_face_datasets_with_their_splits(published, tmp_path):
    data, pairs = published[0] / "data", published[2]["v2"]
    loaded = datasets.load_dataset(str(data / "instance/toy"), cache_dir=tmp_path)
    assert {split: rows.to_list() for split, rows in loaded.items()} == {
        split: rows.to_dict("records") for split, rows in pairs.groupby("split")
    }
    entities = datasets.load_dataset(str(data / "dataset/toy"), "entities", cache_dir=tmp_path)
    assert entities.num_rows == {"train": 48 * 3, "dev": 24 * 3, "test": 24 * 3}


def test_an_export_has_the_authors_layout_and_every_pair(tmp_path):
    succeed(ROOT, "ravel", "export", "ready/city", "--out", tmp_path)
    pairs = ravel.load_pairs(ROOT / "ready/city")

    def read(name):
        return json.loads((tmp_path / f"SmolLM2-135M_city_{name}.json").read_bytes())

    assert set(read("train")) == {f"{attribute}-train" for attribute in pairs["attribute"]}
    tokenizer, positions = (
        AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M"),
        read("prompt_to_entity_position"),
    )
    for split, rows in pairs.groupby("split"):
        kind, _, stage = split.replace("dev", "val").partition("_")
        groups = read(f"{kind}_test" if stage else kind)
        found = [one for key, group in groups.items() if key.endswith(f"-{stage or kind}") for one in group]
        wanted = rows[["base_entity", "base_template", "base_answer", "source_entity", "source_answer"]]
        keys = ["entity", "split", "label", "source_entity", "inv_label"]
        assert sorted([one[key] for key in keys] for one in found) == sorted(wanted.to_numpy().tolist())
        for one in found[::40]:
            assert set(one) == {*keys, "input", "source_input", "source_label", "source_split"}
            for text, template, entity in (
                ("input", "split", "entity"),
                ("source_input", "source_split", "source_entity"),
            ):
                tokens = tokenizer.encode(one[text])
                head = tokenizer.decode(tokens[: len(tokens) + positions[one[template]] + 1])
                assert head == one[template].partition("%s")[0] + one[entity]


def test_experiments_compare_models_and_going_back_comes_from_the_cache(published, planted_model):
    first, models = published[0], [planted_model(rotated)[0] for rotated in (True, False)]
    ran = [
        stages_run(succeed(first, "dvc", "exp", "run", "--name", f"run{i}", "-S", f"model.name={model}"))
        for i, model in enumerate([*models, models[0]])
    ]
    assert "filter@toy" in ran[1] and ran[2] == {"model", "report"}
    shown = pd.read_csv(io.StringIO(succeed(first, "dvc", "exp", "show", "--csv"))).set_index("Experiment")
    assert shown.loc[["run0", "run1"], "model.name"].tolist() == list(map(str, models))
    assert float(shown.loc["run1", "toy.none.entity"]) == 50
