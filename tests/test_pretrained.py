"""Pretrained SAEs against files and outputs of SAELens and sparsify (see scripts/make_sae_fixtures.py)."""

import json
import re
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

from ravel.errors import RavelError
from ravel.methods.common.autoencoder import Autoencoder
from ravel.methods.pretrained import load_sae

SAES = Path(__file__).parent / "saes"
SPARSIFY = "sparsify/layers.2"
NAMES = ["standard", "jumprelu", "gated", "topk", "topk_rescaled", "centered", "flat_gpt2", "flat_topk"]
NAMES += [SPARSIFY, "sparsify/h.2"]


def assert_matches_library(sae, name):
    expected = load_file(SAES / name / "expected.safetensors")
    torch.testing.assert_close(sae.decode(expected["features"]), expected["decoded"], rtol=1e-5, atol=1e-5)
    torch.testing.assert_close(sae.encode(expected["x"]), expected["features"], rtol=1e-5, atol=1e-5)


@pytest.fixture
def edited(tmp_path):
    """A copy of a fixture with other settings or tensors; a tensor of None is removed."""

    def edit(name, tensors=None, folder=None, **settings):
        copy = shutil.copytree(SAES / name, tmp_path / (folder or name))
        config = json.loads((copy / "cfg.json").read_text())
        (copy / "cfg.json").write_text(json.dumps(config | settings))
        (file,) = copy.glob("sae*.safetensors")
        weights = load_file(SAES / name / file.name) | (tensors or {})
        save_file({key: tensor for key, tensor in weights.items() if tensor is not None}, file)
        return copy

    return edit


@pytest.mark.parametrize("name", NAMES)
def test_encode_and_decode_equal_the_librarys(name):
    sae = load_sae(SAES / name)
    assert_matches_library(sae, name)
    assert (sae.layer, sae.width) == (2, 6)
    assert sae.model_name == ("gpt2-small" if name in ("centered", "flat_gpt2") else "tiny")
    assert sae.mask.tolist() == [1.0] * 12


@pytest.mark.parametrize("name", NAMES)
def test_buffers_and_settings_rebuild_it(name, tmp_path):
    sae = load_sae(SAES / name)
    sae.mask = (torch.arange(12) % 2).float()
    save_file(sae.state_dict(), tmp_path / "saved.safetensors")
    rebuilt = Autoencoder(**load_file(tmp_path / "saved.safetensors"), **json.loads(json.dumps(sae.settings)))
    assert_matches_library(rebuilt, name)
    assert torch.equal(rebuilt.mask, sae.mask)
    assert rebuilt.settings == sae.settings
    assert not list(rebuilt.parameters())


@pytest.mark.parametrize(
    "settings",
    [
        {"model_from_pretrained_kwargs": {"center_writing_weights": False}},
        {"model_from_pretrained_kwargs": {}},
        {"model_name": "gemma-2b"},
    ],
)
def test_other_flat_configs_are_not_centered(edited, settings):
    x = torch.linspace(-1, 2, 6)[None]
    assert torch.equal(load_sae(edited("flat_gpt2", **settings)).encode(x), load_sae(SAES / "standard").encode(x))
    assert not torch.allclose(load_sae(SAES / "flat_gpt2").encode(x), load_sae(SAES / "standard").encode(x))


@pytest.mark.parametrize(
    ("hook", "layer"),
    [
        ("blocks.0.hook_resid_post", 0),
        ("blocks.12.hook_resid_pre", 11),
        ("blocks.4.hook_out", 4),
        ("model.layers.17", 17),
        ("transformer.h.3", 3),
    ],
)
def test_the_layer_follows_the_hook(edited, hook, layer):
    assert load_sae(edited("standard", metadata={"hook_name": hook})).layer == layer


def test_sparsify_without_its_run_config_names_no_model(edited):
    assert load_sae(edited(SPARSIFY)).model_name is None


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("standard", {"normalize_activations": "layer_norm"}, "layer_norm"),
        ("standard", {"normalize_activations": "constant_norm_rescale"}, "constant_norm_rescale"),
        ("standard", {"normalize_activations": "expected_average_only_in"}, "expected_average_only_in"),
        ("standard", {"architecture": "skip_transcoder"}, "skip_transcoder"),
        ("standard", {"architecture": "batchtopk"}, "batchtopk"),
        ("standard", {"architecture": "topk"}, "gives no k"),
        ("standard", {"metadata": {"hook_name": "blocks.2.hook_mlp_out"}}, "hook_mlp_out"),
        ("standard", {"metadata": {"hook_name": "blocks.2.hook_resid_mid"}}, "hook_resid_mid"),
        ("standard", {"metadata": {"hook_name": "blocks.0.hook_resid_pre"}}, "blocks.0.hook_resid_pre"),
        ("standard", {"metadata": {}}, "hook_name"),
        ("standard", {"d_in": 7}, r"'W_enc' has shape \(6, 12\), not \(7, 12\)"),
        ("standard", {"tensors": {"b_enc": None}}, "'b_enc' is missing"),
        ("jumprelu", {"tensors": {"log_threshold": torch.zeros(12), "threshold": None}}, "log_threshold"),
        ("topk", {"k": 13}, "only 12 features"),
        ("flat_gpt2", {"normalize_activations": True}, "normalize_activations"),
        ("flat_gpt2", {"activation_fn": "tanh-relu"}, "tanh-relu"),
        ("flat_gpt2", {"tensors": {"scaling_factor": torch.full((12,), 2.0)}}, "scaling_factor"),
        ("flat_gpt2", {"folder": "mistral_7b_layer_8"}, "constant_norm_rescale"),
        ("flat_topk", {"model_from_pretrained_kwargs": {"center_writing_weights": True}}, "center_writing_weights"),
        ("flat_topk", {"activation_fn_kwargs": {"k": 5, "signed": True}}, "signed"),
        (SPARSIFY, {"transcode": True}, "transcode"),
        (SPARSIFY, {"skip_connection": True}, "skip_connection"),
        (SPARSIFY, {"activation": "groupmax"}, "groupmax"),
        (SPARSIFY, {"folder": "layers.2.mlp"}, "layers.2.mlp"),
    ],
)
def test_other_variants_are_refused_by_name(edited, name, changes, message):
    folder = edited(name, **changes)
    with pytest.raises(RavelError) as caught:
        load_sae(folder)
    assert str(folder) in str(caught.value) and "\n" not in str(caught.value)
    assert re.search(message, str(caught.value).replace(str(folder), ""))


@pytest.mark.parametrize(
    ("file", "cut_short", "missing"),
    [("cfg.json", "cfg.json: Invalid JSON", "cfg.json is missing"), ("sae_weights.safetensors", "cut", "neither")],
)
def test_broken_files_are_named(edited, file, cut_short, missing):
    path = edited("standard") / file
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(RavelError, match=cut_short):
        load_sae(path.parent)
    path.unlink()
    with pytest.raises(RavelError, match=missing):
        load_sae(path.parent)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An offline hub cache with `owner/repo`: all fixtures on `main`, and one SAE at the root of `v1`."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repo = tmp_path / "models--owner--repo"
    (repo / "refs").mkdir(parents=True)
    for revision, commit, content in [("main", "a" * 40, SAES), ("v1", "b" * 40, SAES / "gated")]:
        shutil.copytree(content, repo / "snapshots" / commit)
        (repo / "refs" / revision).write_text(commit)


@pytest.mark.parametrize(
    ("path", "name"),
    [("owner/repo/topk", "topk"), (f"owner/repo/{SPARSIFY}@main", SPARSIFY), ("owner/repo@v1", "gated")],
)
def test_loading_from_the_hub(hub, path, name):
    sae = load_sae(path)
    assert_matches_library(sae, name)
    assert sae.model_name == "tiny"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("owner/other/topk", "the hub did not give it"),
        ("owner/repo/topk@v2", "the hub did not give it"),
        ("my saes/topk", "the hub did not give it"),
        ("owner/repo/sparsify", "the folder of one hook"),
        ("./owner/repo/topk", "it is no folder$"),
        (Path("owner/repo/topk"), "it is no folder$"),
    ],
)
def test_a_wrong_path_is_named(hub, path, message):
    with pytest.raises(RavelError, match=message):
        load_sae(path)
