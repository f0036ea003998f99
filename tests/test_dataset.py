from dataclasses import replace

import pandas as pd
import pyarrow.parquet as pq
import pytest
from pydantic import ValidationError

from ravel.dataset import DatasetSettings, build_dataset, read_dataset, write_dataset
from ravel.errors import RavelError
from ravel.files import atomic

NAMES = ["NA", "Nan", "007", *(f"river {number}" for number in range(37, 0, -1))]


def make_folder(path, names=NAMES, templates=16):
    path.mkdir()
    (path / "entities.csv").write_text("entity,A,B\n" + "".join(f"{name},x|{name},\n" for name in names))
    rows = [f"{attribute},{attribute}{number} %s," for attribute in ("A", "B", "") for number in range(templates)]
    rows += [f",About %s,{name}" for name in names]
    (path / "templates.csv").write_text("attribute,template,entity\n" + "\n".join(rows))
    return path


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "river")


@pytest.fixture
def tables(folder):
    return build_dataset(folder, DatasetSettings(), 0)


def splits(tables):
    return dict(zip(tables.entities.entity, tables.entities.split, strict=True))


def test_entities_are_split_whole_and_keep_their_order(tables):
    assert tables.entities.entity.unique().tolist() == NAMES
    assert (tables.entities.groupby("entity").split.nunique() == 1).all()
    assert pd.Series(splits(tables)).value_counts().to_dict() == {"train": 20, "dev": 10, "test": 10}


@pytest.mark.parametrize("attribute", ["A", "B", ""])
def test_each_attributes_templates_are_split_apart(tables, attribute):
    free = tables.templates[tables.templates.entity.isna()].fillna("")
    assert free.split[free.attribute == attribute].value_counts().to_dict() == {"train": 8, "dev": 4, "test": 4}


def test_a_tied_sentence_follows_its_entity(tables):
    tied = tables.templates.dropna(subset="entity")
    assert dict(zip(tied.entity, tied.split, strict=True)) == splits(tables)


def test_the_split_depends_on_the_seed_and_not_on_the_rows_order(tables, folder, tmp_path):
    assert splits(build_dataset(make_folder(tmp_path / "turned", NAMES[::-1]), DatasetSettings(), 0)) == splits(tables)
    assert splits(build_dataset(folder, DatasetSettings(), 1)) != splits(tables)


def test_notes_foretell_what_a_run_will_lack(tmp_path):
    notes = build_dataset(make_folder(tmp_path / "few", templates=12), DatasetSettings(), 0).notes
    assert "A has 6/3/3 templates in train/dev/test; a run needs 4 in each" in notes
    assert [note[:15] for note in notes if "no values" in note] == ["B has no values"]


def test_a_users_type_comes_from_its_folder_under_the_published_source(tables, folder):
    published = build_dataset(str(folder), DatasetSettings(source="published"), 0)
    pd.testing.assert_frame_equal(published.entities, tables.entities)
    assert any("from its folder" in note for note in published.notes)


def test_unknown_types_and_settings_are_refused():
    with pytest.raises(RavelError, match=r"'citty' is neither a folder nor a bundled type \(city, "):
        build_dataset("citty", DatasetSettings(), 0)
    with pytest.raises(ValidationError, match="sorce"):
        DatasetSettings(sorce="published")


def test_what_is_written_is_read_back_with_extra_columns(tables, tmp_path):
    tables = replace(tables, entities=tables.entities.assign(item="Q1", rank=1))
    write_dataset(tables, tmp_path / "out")
    back = read_dataset(tmp_path / "out")
    assert back.entities.to_dict("list") == tables.entities.to_dict("list")
    assert back.templates.fillna("").to_dict("list") == tables.templates.fillna("").to_dict("list")
    assert (back.spec, back.notes) == (tables.spec, tables.notes)
    stored = pq.read_table(tmp_path / "out" / "templates.parquet")
    assert stored["attribute"].null_count == 16 + len(NAMES)
    assert stored["form"].type == "string"


@pytest.mark.parametrize("name", ["entities.parquet", "templates.parquet", "dataset.json"])
def test_a_cut_or_missing_file_is_named(tables, tmp_path, name):
    write_dataset(tables, tmp_path)
    path = tmp_path / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(RavelError, match=name):
        read_dataset(tmp_path)
    path.unlink()
    with pytest.raises(RavelError, match=name):
        read_dataset(tmp_path)


def test_another_format_is_refused(tables, tmp_path):
    write_dataset(tables, tmp_path)
    path = tmp_path / "dataset.json"
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(RavelError, match="format 1"):
        read_dataset(tmp_path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"file": "old"}


def test_a_manifest_has_the_licences_and_nothing_private_and_is_not_required(tmp_path):
    settings = DatasetSettings(archive=tmp_path / "private.tgz", wikidata={"contact": "private@example.org"})
    write_dataset(build_dataset("city", settings, 3), tmp_path)
    manifest = (tmp_path / "manifest.json").read_text()
    assert "GeoNames: CC BY 4.0" in manifest and "private" not in manifest
    tables = read_dataset(tmp_path)
    assert tables.parameters == {"type": "city", "source": "bundled", "seed": 3}
    tables.entities[:6].to_parquet(tmp_path / "entities.parquet")
    with pytest.raises(RavelError, match="cut short or changed"):
        read_dataset(tmp_path)
    (tmp_path / "manifest.json").unlink()
    assert len(read_dataset(tmp_path).entities) == 6
