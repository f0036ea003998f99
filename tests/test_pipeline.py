"""The real DVC pipeline in a copy of the project, on the planted model and a user's type."""

import json
import re
import shutil
import sys

import pandas as pd
import planted
import pytest
import yaml
from project import ENV, ROOT, configure, contents, copy_project, run, stages_run, succeed

import ravel


def repro(folder):
    return stages_run(succeed(folder, "dvc", "repro"))


@pytest.fixture(scope="module")
def project(tmp_path_factory, planted_model):
    folder = tmp_path_factory.mktemp("project")
    changes = {"model.name": str(planted_model()[0]), "types": ["toy", "unknown"], "methods": ["none", "mdas"]}
    changes |= {"quick.filter.entities": 90, "quick.fit.mdas.size": [1, 3]}
    copy_project(folder, changes | {"own": {"means": {"method": "methods.means:fit"}}})
    planted.write_type(folder / "types/unknown")
    (table := folder / "types/unknown/entities.csv").write_text(table.read_text().replace("\ne", "\nx"))
    repro(folder)
    return folder


def test_a_run_scores_the_types_that_the_model_knows(project):
    scores = pd.read_csv(project / "reports/scores.csv")
    columns = "model entity_type split method attribute layer size cause iso disentangle ci_low ci_high pairs"
    assert list(scores) == columns.split()
    assert set(scores["entity_type"]) == {"toy"} and set(scores["layer"]) == {0} and len(scores) == 3 * 2 * 2
    by_method = scores.groupby("method")["disentangle"]
    assert set(by_method.get_group("none")) == {50} and by_method.min()["mdas"] > 95
    assert json.loads((project / "reports/metrics.json").read_text())["toy"]["none"] == {"entity": 50, "context": 50}
    probes = pd.read_csv(project / "reports/probes.csv")
    assert list(probes) == ["entity_type", "attribute", "layer", "accuracy", "majority", "selectivity"]
    assert len(probes) == 2 * 2 and len(pd.read_csv(project / "reports/ablation.csv")) == 3 * 2 * 2
    assert "No instance" in (project / "reports/index.html").read_text()
    with pytest.raises(ravel.RavelError, match="knows too little of unknown"):
        ravel.load_pairs(project / "data/instance/unknown")


def test_an_instance_is_refused_on_another_model(project, model):
    pairs = ravel.load_pairs(project / "data/instance/toy")
    with pytest.raises(ravel.RavelError, match="this instance was made with"):
        ravel.Interchange(model, pairs[pairs.split == "train"], 0)


def test_compare_gives_the_paired_difference(project):
    done = run(project, "ravel", "compare", "mdas", "none", "--type", "toy")
    assert re.search(r"entity +mean +\+\d+\.\d +[-+]\d\.\d +\+(4[5-9]|50)\.\d", done.stdout), done.stdout
    assert "it has mdas, means, none" in run(project, "ravel", "compare", "das", "none", "--type", "toy").stdout


def test_only_what_changed_runs_again(project):
    assert repro(project) == set()
    configure(project, {"quick.fit.mdas.size": 4})
    assert repro(project) == {"fit@toy-mdas", "score@toy-mdas", "fit@unknown-mdas", "report"}


def test_the_command_gives_the_pipelines_files_from_scratch(project, tmp_path):
    succeed(project, "ravel", "run", "--params", "params.yaml", "--out", tmp_path)
    assert contents(tmp_path) == contents(project)


def test_the_commands_defaults_are_the_committed_parameters():
    committed = run(ROOT, "git", "show", ":params.yaml")
    params = committed.stdout if committed.returncode == 0 else (ROOT / "params.yaml").read_text()
    assert yaml.safe_load(params) == yaml.safe_load((ROOT / "ravel/stages/presets/default.yaml").read_text())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"quick.filter.flor": 1}, "quick.filter.flor: unknown key"),
        ({"quick.fit.mdas.epoch": 1}, "mdas: epoch: unknown key"),
        ({"methods": ["mdass"]}, "unknown method 'mdass'"),
        ({"quick.layer.fixed": 2}, "layers are 0 to 1"),
        ({"types": ["toy", "toy"]}, "toy is listed twice"),
        ({"model.name": "./nowhere/at/all"}, "cannot load the model"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(project, tmp_path, changes, message):
    shutil.copy(project / "params.yaml", tmp_path)
    configure(tmp_path, changes | {"own": {}})
    done = run(tmp_path, sys.executable, "-m", "pipeline.check", env=ENV | {"PYTHONPATH": str(ROOT)})
    assert done.returncode == 1 and message in done.stdout and done.stdout.count("\n") == 1, done.stdout
