"""The thorough profile and pretrained SAEs, through the stages, on the planted model."""

import pandas as pd
import planted
import pytest
import torch
import yaml
from tiny import write_sae

import ravel
from ravel.stages import dataset, filter, fit, layer, model, pairs, probes, report, saes, score
from ravel.stages.params import DEFAULT
from ravel.stages.study import Study


@pytest.fixture
def params(planted_model, tmp_path):
    planted.write_type(tmp_path / "types/toy")
    params = yaml.safe_load(DEFAULT.read_text()) | {"types": ["toy"], "profile": "thorough"}
    params["model"]["name"] = str(planted_model()[0])
    params["thorough"]["filter"]["entities"] = 90
    params["thorough"]["pairs"] = {"train": 500, "dev": 40, "test": 60}
    params["thorough"]["fit"]["sae"]["steps"] = 200
    return params


def test_the_thorough_profile_runs_every_method_and_pretrained_saes(params, planted_model, tmp_path):
    true = torch.cat(list(planted_model()[1].values()))
    params["saes"] = {
        "true": write_sae(tmp_path / "true/layers.0", true),
        "late": write_sae(tmp_path / "late/layers.1", true),
    }
    params["thorough"]["saes"] = {"size": [2, 4]}
    study = Study(**params).at(tmp_path)
    model.run(study)
    dataset.run(study, "toy", tmp_path / "types/toy")
    for stage in (filter, pairs, layer, probes, saes):
        stage.run(study, "toy")
    for method in study.methods:
        fit.run(study, "toy", method)
        score.run(study, "toy", method)
    report.run(study)

    scores = pd.read_csv(tmp_path / "reports/scores.csv", dtype={"method": str}).groupby("method")
    assert set(scores.groups) == {*study.methods, "true", "late"} and len(study.methods) == 11
    assert scores["disentangle"].min()[["mdas", "omdas", "true"]].min() > 95
    assert scores["layer"].max()["late"] == 1 and scores["cause"].max()["late"] == 0
    assert set(pd.read_parquet(tmp_path / "data/scores/toy/mdas/outcomes.parquet")["seed"]) == {0, 1, 2}
    whole = pd.read_parquet(tmp_path / "data/scores/toy/full/outcomes.parquet")  # one pass serves every target and seed
    assert (whole["hit"] == (whole["attribute"] == whole["target"])).all()
    assert (whole.groupby("pair").size() == 3 * whole["attribute"].nunique()).all()
    assert "mdas" in pd.read_csv(tmp_path / "data/layer/toy/curve.csv")["method"].tolist()
    page = (tmp_path / "reports/index.html").read_text()
    assert "Thorough profile" in page and ">random weights</th>" in page and not study.shelf.exists()
    for method in study.methods:
        controls = pd.read_parquet(tmp_path / "data/scores/toy" / method / "controls.parquet")
        assert controls.empty == (method in ("none", "full", "random"))
    controls = pd.read_parquet(tmp_path / "data/scores/toy/mdas/controls.parquet")
    cause = controls.query("attribute == target").groupby("control")["hit"].mean()
    assert set(cause.index) == {"shuffled answers", "random weights"} and cause.max() < 0.5


def test_an_sae_of_another_width_is_refused_before_any_work(params, tmp_path):
    params["saes"] = {"thin": write_sae(tmp_path / "layers.0", torch.eye(8))}
    with pytest.raises(ravel.RavelError, match="the SAE thin is 8 wide"):
        model.run(Study(**params).at(tmp_path))


def test_a_lone_type_that_the_model_does_not_know_is_an_error(params, tmp_path, saved):
    params["model"]["name"] = str(saved()[0])
    params["thorough"]["filter"]["screen"] = 6
    study = Study(**params).at(tmp_path)
    model.run(study)
    dataset.run(study, "toy", tmp_path / "types/toy")
    with pytest.raises(ravel.RavelError, match=r"knows too little of toy.*Use a larger model"):
        filter.run(study, "toy")


def test_the_layer_is_live_and_never_the_dead_one_that_scores_50():
    curve = pd.DataFrame({"layer": range(5), "cause": [10, 90, 72, 71, 0]})
    assert layer.live_layers(curve) == [1, 2]
    with pytest.raises(ravel.RavelError, match="at no layer"):
        layer.live_layers(curve.assign(cause=0))
