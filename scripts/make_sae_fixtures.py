"""Write tiny SAEs to tests/saes, each with inputs and the outputs that its own library gives for them.

Run it in a separate environment, since SAELens caps the version of transformers:

    pip install sae-lens==6.61.6 eai-sparsify==1.3.3
    SPARSIFY_DISABLE_TRITON=1 python scripts/make_sae_fixtures.py
"""

import json
from pathlib import Path
from typing import Any

import torch
from sae_lens import SAE
from safetensors.torch import load_file, save_file
from sparsify import SparseCoder, SparseCoderConfig
from sparsify.__main__ import RunConfig
from torch import Tensor, nn

FOLDER = Path(__file__).parent.parent / "tests" / "saes"
WIDTH, FEATURES, ROWS = 6, 12, 16
SHAPE = {"d_in": WIDTH, "d_sae": FEATURES, "dtype": "float32", "device": "cpu"}


def randomize(module: nn.Module) -> None:
    """Leave no bias at zero and no norm at one, so that every term counts."""
    torch.manual_seed(0)
    for parameter in module.parameters():
        nn.init.normal_(parameter)


def inputs() -> Tensor:
    return torch.randn(ROWS, WIDTH, generator=torch.Generator().manual_seed(1)) + 0.5


def save_expected(folder: Path, x: Tensor, features: Tensor, decoded: Tensor) -> None:
    save_file({"x": x, "features": features, "decoded": decoded}, folder / "expected.safetensors")


def write_saelens(name: str, architecture: str, metadata: dict[str, Any] | None = None, **settings: Any) -> Path:
    metadata = {"model_name": "tiny", "hook_name": "blocks.2.hook_resid_post"} | (metadata or {})
    sae = SAE.from_dict({"architecture": architecture, "metadata": metadata, **SHAPE, **settings})
    randomize(sae)
    sae.save_model(FOLDER / name)
    return FOLDER / name


def flatten(folder: Path, **settings: Any) -> Path:
    """Rewrite an SAE in the layout from before SAELens 6, which the library still reads but no longer writes."""
    (folder / "cfg.json").write_text(json.dumps(SHAPE | settings))
    weights = folder / "sae_weights.safetensors"
    save_file(load_file(weights) | {"scaling_factor": torch.ones(FEATURES)}, weights)
    return folder


def record_saelens(folder: Path, centered: bool = False) -> None:
    sae, x = SAE.load_from_disk(folder), inputs()
    features = sae.encode(x - x.mean(dim=-1, keepdim=True) if centered else x)
    save_expected(folder, x, features, sae.decode(features))


def write_sparsify(hook: str, dtype: torch.dtype) -> None:
    folder, config = FOLDER / "sparsify" / hook, SparseCoderConfig(num_latents=FEATURES, k=5)
    written = SparseCoder(WIDTH, config, dtype=dtype)
    randomize(written)
    written.save_to_disk(folder)
    RunConfig(sae=config, model="tiny", data_preprocessing_num_proc=1).save_json(folder.parent / "config.json")
    sae, x = SparseCoder.load_from_disk(folder).float(), inputs()
    values, indices, _ = sae.encode(x)
    save_expected(folder, x, torch.zeros(ROWS, FEATURES).scatter(1, indices, values), sae.decode(values, indices))


@torch.no_grad()
def main() -> None:
    record_saelens(write_saelens("standard", "standard"))
    record_saelens(write_saelens("jumprelu", "jumprelu", apply_b_dec_to_input=False))
    record_saelens(write_saelens("gated", "gated"))
    record_saelens(write_saelens("topk", "topk", k=5))
    record_saelens(write_saelens("topk_rescaled", "topk", k=5, rescale_acts_by_decoder_norm=True))
    gpt2 = {"model_name": "gpt2-small", "model_from_pretrained_kwargs": {"center_writing_weights": True}}
    record_saelens(write_saelens("centered", "standard", gpt2), centered=True)

    flat_gpt2 = write_saelens("flat_gpt2", "standard")
    record_saelens(flatten(flat_gpt2, model_name="gpt2-small", hook_point="blocks.3.hook_resid_pre"), centered=True)
    topk = {"architecture": "standard", "activation_fn_str": "topk", "activation_fn_kwargs": {"k": 5}}
    flat_topk = write_saelens("flat_topk", "standard")
    record_saelens(flatten(flat_topk, model_name="tiny", hook_name="blocks.2.hook_resid_post", **topk))

    write_sparsify("layers.2", torch.float32)
    write_sparsify("h.2", torch.bfloat16)


if __name__ == "__main__":
    main()
