import os
import subprocess
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

import ravel.dataset
from ravel.cli import app
from ravel.errors import RavelError


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def run(*arguments, **environment):
    return python("from ravel.cli import main; main()", *arguments, **environment)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "entities.csv").write_text("entity,País,Code\nNan,Thailand,NA\n", encoding="utf-8")
    (tmp_path / "templates.csv").write_text("attribute,template\nCode,The code of %s is \n")
    return tmp_path


def test_dataset_writes_the_tables_and_prints_the_notes_in_any_locale(folder):
    result = run("dataset", folder, "--out", folder / "out", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert result.returncode == 0, result.stderr
    assert "note: templates.csv, line 2: removed the space" in result.stdout
    assert "note: País has 0/0/0 templates" in result.stdout
    assert pd.read_parquet(folder / "out" / "entities.parquet")["values"].explode().tolist() == ["Thailand", "NA"]


@pytest.mark.parametrize(
    ("type", "out", "cause"), [("absent", "out", "neither a folder"), (".", "entities.csv", "exists")]
)
def test_bad_input_ends_in_one_line(folder, type, out, cause):
    result = run("dataset", folder / type, "--out", folder / out)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and line.startswith("error: ") and cause in line
    assert not (folder / "out").exists()


def test_the_options_reach_the_settings(monkeypatch):
    def refuse(type, settings, seed):
        raise RavelError(type, settings, seed)

    monkeypatch.setattr(ravel.dataset, "build_dataset", refuse)
    options = "--source wikidata --seed 3 --contact me --endpoint a --endpoint b --wikipedia-api w --cache c"
    type, settings, seed = CliRunner().invoke(app, f"dataset city --out o {options}").exception.args
    assert (type, settings.source, seed) == ("city", "wikidata", 3)
    assert settings.wikidata.model_dump(mode="json", exclude_unset=True) == {
        "contact": "me",
        "endpoints": ["a", "b"],
        "wikipedia_api": "w",
        "cache": "c",
    }


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("ravel.cli", {"pandas", "torch"}),
        ("ravel.dataset.build, ravel.dataset.store, ravel.sources.published", {"torch", "transformers"}),
    ],
)
def test_imports_stay_light(modules, heavy):
    loaded = set(python(f"import sys, {modules}; print(*sys.modules)").stdout.split())
    assert "ravel.errors" in loaded and not heavy & loaded
