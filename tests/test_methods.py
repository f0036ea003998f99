import functools

import numpy as np
import planted
import pytest
import tiny
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import ravel
from ravel.engine.featurizer import interchange
from ravel.methods import pca, rlap
from ravel.methods.common.featurizers import Axes, orthonormal
from ravel.methods.registry import METHODS
from ravel.scores.sweep import choose, trial


@pytest.fixture(scope="module")
def bench(planted_model):
    @functools.cache
    def make(rotated=True):
        folder, truth = planted_model(rotated)
        model = ravel.load_model(folder, device="cpu")
        train = ravel.Interchange(model, planted.make_pairs(planted.ENTITIES[:64], 1200), 0)
        return train, ravel.Interchange(model, planted.make_pairs(planted.ENTITIES[64:], 300), 0), truth

    return make


@pytest.fixture(scope="module")
def fitted(bench):
    return functools.cache(lambda method: ravel.fit(method, bench()[0], "Color"))


def test_doing_nothing_scores_50_and_so_does_swapping_everything(bench, fitted):
    assert bench()[1].score(fitted("none"), "Color") == (0, 100, 50)
    assert bench()[1].score(fitted("full"), "Color") == (100, 0, 50)


@pytest.mark.parametrize("target", planted.ANSWERS)
def test_mdas_recovers_the_planted_subspace(bench, target):
    train, test, truth = bench()
    featurizer = ravel.fit("mdas", train, target, size=3)
    assert test.score(featurizer, target).disentangle > 95
    for attribute, rows in truth.items():
        differences = rows - rows.mean(0)  # what all entities share is never swapped
        inside = (differences @ featurizer.read.T).square().sum() / differences.square().sum()
        assert inside > 0.8 if attribute == target else inside < 0.05


@pytest.mark.parametrize(
    "settings", [{}, {"oblique": False}, {"start": "random"}, {"optimizer": "adam", "rate": 0.1}], ids=str
)
def test_omdas_parts_the_planted_attributes_with_one_idempotent_map(bench, settings):
    train, test, _ = bench()
    featurizer = ravel.fit("omdas", train, "Color", **settings)
    assert test.score(featurizer, "Color").disentangle > 95
    matrix = featurizer.decode(featurizer.encode(torch.eye(planted.WIDTH)))
    torch.testing.assert_close(matrix @ matrix, matrix, atol=1e-3, rtol=0)
    assert torch.allclose(matrix, matrix.T, atol=1e-3) == ("oblique" in settings) and not matrix.requires_grad


def test_omdas_starts_from_the_class_means(bench):
    train, _, truth = bench()
    rows = orthonormal(ravel.fit("omdas", train, "Color", size=3, epochs=1, rate=1e-9).read)
    differences = truth["Color"] - truth["Color"].mean(0)
    assert (differences @ rows.T).square().sum() / differences.square().sum() > 0.8


def test_omdas_has_a_start_where_every_entity_has_a_value_of_its_own(bench):
    train, test, _ = bench()
    pairs = train.pairs.assign(base_value=train.pairs["base_entity"], source_value=train.pairs["source_entity"])
    featurizer = ravel.fit("omdas", ravel.Interchange(train.model, pairs, 0), "Color")
    assert test.score(featurizer, "Color").disentangle > 95


def test_mdbm_recovers_a_planted_subspace_only_on_the_axes(bench):
    train, test, _ = bench(rotated=False)
    featurizer = ravel.fit("mdbm", train, "Color")
    assert test.score(featurizer, "Color").disentangle > 95
    assert featurizer.mask[:8].tolist() == [1] * 4 + [0] * 4


@pytest.mark.parametrize("method", ["das", "dbm"])
def test_single_task_methods_learn_cause(bench, method):
    train, test, _ = bench(rotated=method == "das")
    assert test.score(ravel.fit(method, train, "Color"), "Color").cause > 95


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(seed=st.integers(0, 2**31), scale=st.floats(1e-3, 1e3))
def test_source_equal_to_base_changes_nothing(fitted, method, seed, scale):
    x = scale * torch.randn(5, planted.WIDTH, generator=torch.Generator().manual_seed(seed))
    assert torch.equal(interchange(fitted(method), x, x), x)


@pytest.mark.parametrize("method", METHODS)
def test_a_featurizer_loads_back_identical_and_only_on_its_model(bench, fitted, model, method, tmp_path):
    own, featurizer = bench()[0].model, fitted(method)
    ravel.save_featurizer(featurizer, tmp_path, own, 0)
    loaded = ravel.load_featurizer(tmp_path, own)
    base, source = torch.randn(2, 9, planted.WIDTH)
    assert torch.equal(interchange(loaded, base, source), interchange(featurizer, base, source))
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".safetensors"]
    with pytest.raises(ravel.RavelError, match="was made with"):
        ravel.load_featurizer(tmp_path, model)
    with pytest.raises(ravel.RavelError, match="is for layer 0"):
        ravel.Interchange(own, bench()[1].pairs, 1).hits(loaded, "Color")


@pytest.mark.parametrize("method", ["random", "rlap", "mdas"])
def test_a_fit_follows_its_seed_alone(bench, fitted, method):
    state = torch.get_rng_state()
    assert torch.equal(ravel.fit(method, bench()[0], "Color").read, fitted(method).read)
    assert not torch.equal(ravel.fit(method, bench()[0], "Color", seed=1).read, fitted(method).read)
    assert torch.equal(torch.get_rng_state(), state)


def test_pca_matches_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 8)) @ rng.normal(size=(8, 8)) * rng.uniform(0.1, 10, 8) + 5
    rows = torch.tensor(x, dtype=torch.float32)
    featurizer = pca.components(rows)
    theirs = PCA().fit_transform(StandardScaler().fit_transform(x))
    np.testing.assert_allclose(featurizer.encode(rows - rows.mean(0)).abs(), np.abs(theirs), atol=1e-3)
    torch.testing.assert_close(featurizer.decode(featurizer.encode(rows)), rows, atol=1e-3, rtol=0)


@pytest.mark.parametrize(("width", "rank"), [(24, 3), (24, 8), (1024, 3)])
def test_a_fresh_probe_is_near_chance_after_rlap_erases_its_subspace(width, rank):
    torch.manual_seed(0)
    labels = torch.arange(4000) % 4
    x = torch.randn(4000, width) * torch.linspace(0.2, 1, width) + torch.randn(4, width)[labels] * 4 / width**0.5
    rows = rlap.erase(x[:3000], labels[:3000], rank, steps=200, rate=0.3)

    def probe(x):
        return LogisticRegression(max_iter=300).fit(x[:3000], labels[:3000]).score(x[3000:], labels[3000:])

    torch.testing.assert_close(rows @ rows.T, torch.eye(rank), atol=1e-4, rtol=0)
    assert probe(x) > 0.95
    assert probe(x - x @ rows.T @ rows) < 0.33


def test_the_sae_reconstructs_and_can_drop_its_error(bench, fitted):
    train, test, _ = bench()
    sae, x = fitted("sae"), train.forest.states(train.forest.sites)
    quality = sae.quality(x)
    assert quality["unexplained"] < 30 and 0 < quality["active"] < len(sae.mask) / 2
    lossy = ravel.fit("sae", train, "Color", keep_error=False)
    test.hits(lossy, "Color")
    torch.testing.assert_close(test.forest.runner.swap(x, x), lossy.decode(lossy.encode(x)))
    assert not torch.allclose(test.forest.runner.swap(x, x), x)


def test_a_users_method_runs_by_import_path_and_can_learn_its_mask(bench):
    train, test, _ = bench()
    assert test.score(ravel.fit("methods.means:fit", train, "Color", size=3), "Color").disentangle > 95
    learned = ravel.fit("methods.means:fit", train, "Color", size=4, learn_mask=True)
    assert test.score(learned, "Color").disentangle > 95


def test_a_sweep_chooses_on_dev_and_never_an_empty_mask(bench):
    dev = bench(rotated=False)[1]
    rows = [
        trial(Axes((torch.arange(planted.WIDTH) < size).float()), target, {"size": size}, dev)
        for target in ("Color", "Shape")
        for size in (0, 4, 8)
    ]
    trials = choose("first", rows)
    assert trials[trials["chosen"]].set_index("target")["size"].to_dict() == {"Color": 4, "Shape": 8}
    with pytest.raises(ravel.RavelError, match="chose no feature"):
        choose("first", rows[:1])


def test_a_loss_that_turns_nan_stops_with_its_cause(bench):
    class Broken(Axes):
        def decode(self, features):
            return features * torch.inf

    with pytest.raises(ravel.RavelError, match="became nan in epoch 1"):
        ravel.learn_mask(Broken(torch.ones(planted.WIDTH)), bench()[0], "Color")
    with pytest.raises(ravel.RavelError, match="logits are NaN"):
        bench()[1].hits(Broken(torch.ones(planted.WIDTH)), "Color")


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("mdass", {}, "unknown method 'mdass'"),
        ("mdas", {"epoch": 1}, "mdas: epoch: unknown key"),
        ("mdas", {"epochs": 0}, "epochs: Input should be greater than 0"),
        ("mdas", {"size": tiny.WIDTH + 1}, "more than the 32 features"),
        ("sae", {"sparsity": 1e6, "steps": 100}, "no feature varies"),
        ("nowhere:fit", {}, "cannot import"),
    ],
)
def test_bad_settings_are_named(model, method, options, message):
    with pytest.raises(ravel.RavelError, match=message):
        ravel.fit(method, ravel.Interchange(model, tiny.make_pairs(8), 1), "Country", **options)
