"""The real DVC pipeline in a copy of the project, on the planted model and a user's type."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import planted
import pytest
import yaml

import ravel

ROOT = Path(__file__).parents[1]
ENV = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "OMP_NUM_THREADS": "1"}


def run(folder, *command):
    return subprocess.run(command, cwd=folder, env=ENV, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def repro(folder):
    """The stages that ran."""
    done = run(folder, "dvc", "repro")
    assert done.returncode == 0, done.stdout
    return set(re.findall(r"Running stage '(.*)'", done.stdout))


def configure(folder, changes):
    params = yaml.safe_load((folder / "params.yaml").read_text())
    for path, value in changes.items():
        *parents, key = path.split(".")
        section = params
        for parent in parents:
            section = section[parent]
        section[key] = value
    (folder / "params.yaml").write_text(yaml.safe_dump(params))


@pytest.fixture(scope="module")
def project(tmp_path_factory, planted_model):
    folder = tmp_path_factory.mktemp("project")
    for name in ("ravel", "pipeline", "methods", "types"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("dvc.yaml", "params.yaml", ".dvcignore"):
        shutil.copy(ROOT / name, folder)
    run(folder, "dvc", "init", "--no-scm")
    run(folder, "dvc", "config", "core.analytics", "false")
    run(folder, "dvc", "config", "core.check_update", "false")
    planted.write_type(folder / "types/toy")
    planted.write_type(folder / "types/unknown")
    (table := folder / "types/unknown/entities.csv").write_text(table.read_text().replace("\ne", "\nx"))
    changes = {"model.name": str(planted_model()[0]), "types": ["toy", "unknown"], "methods": ["none", "mdas"]}
    changes |= {
        "quick.filter.entities": 90,
        "quick.fit.mdas.size": [1, 3],
        "own": {"means": {"method": "methods.means:fit"}},
    }
    configure(folder, changes)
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


def test_a_stage_run_again_from_scratch_gives_the_same_files(project):
    files = [path for path in project.glob("data/*/toy/**/*") if path.is_file()]
    before = [path.read_bytes() for path in files]
    for stage in ("dataset toy", "filter toy", "pairs toy", "fit toy mdas", "score toy mdas"):
        assert run(project, sys.executable, "-m", *f"pipeline.{stage}".split()).returncode == 0
    assert [path.read_bytes() for path in files] == before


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
    done = subprocess.run(
        [sys.executable, "-m", "pipeline.check"],
        cwd=tmp_path,
        env=ENV | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1, done.stderr
