"""The files of SAELens and sparsify, rewritten as the arguments of one kind of SAE."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import torch
from pydantic import AliasChoices, AliasPath, BaseModel, Field, PositiveInt, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from ravel.errors import RavelError

OWN_FILES = _CONFIG, _SAELENS_WEIGHTS, _SPARSIFY_WEIGHTS = "cfg.json", "sae_weights.safetensors", "sae.safetensors"
RUN_CONFIG = "config.json"
"""Where sparsify names the model, in the folder above the SAE's."""

_BLOCK_HOOK = re.compile(
    r"(?:(?:model|language_model|transformer|decoder|gpt_neox)\.)*(?:layers|h|blocks)\.(?P<block>\d+)"
    r"(?:\.hook_(?:resid_post|out)|(?P<before>\.hook_(?:resid_pre|in)))?"
)
_VECTORS = {
    "standard": ["b_enc"],
    "topk": ["b_enc"],
    "jumprelu": ["b_enc", "threshold"],
    "gated": ["b_gate", "b_mag", "r_mag"],
}
_Config = TypeVar("_Config", bound=BaseModel)


def _metadata(name: str, *old_names: str) -> Any:
    """A field that SAELens 6 keeps under `metadata`, and earlier versions at the top."""
    return Field(validation_alias=AliasChoices(AliasPath("metadata", name), name, *old_names))


class _SaeLensConfig(BaseModel):
    """Each `Literal` lists the variants that can be read exactly."""

    d_in: PositiveInt
    architecture: Literal["standard", "jumprelu", "topk", "gated"] = "standard"
    activation_fn: Literal["relu", "topk"] = Field(
        "relu", validation_alias=AliasChoices("activation_fn_str", "activation_fn")
    )
    k: PositiveInt | None = Field(None, validation_alias=AliasChoices(AliasPath("activation_fn_kwargs", "k"), "k"))
    signed: Literal[False] = Field(False, validation_alias=AliasPath("activation_fn_kwargs", "signed"))
    normalize_activations: Literal["none", False, None] = None
    apply_b_dec_to_input: bool = True
    rescale_acts_by_decoder_norm: bool = False
    hook_name: Annotated[str, _metadata("hook_name", "hook_point")]
    model_name: Annotated[str | None, _metadata("model_name")] = None
    model_kwargs: Annotated[dict[str, Any] | None, _metadata("model_from_pretrained_kwargs")] = None
    metadata: dict[str, Any] | None = None


class _SparsifyConfig(BaseModel):
    """Each `Literal` lists the variants that can be read exactly."""

    d_in: PositiveInt
    k: PositiveInt
    activation: Literal["topk"] = "topk"
    transcode: Literal[False] = False
    skip_connection: Literal[False] = False
    signed: Literal[False] = False


class _SparsifyRun(BaseModel):
    model: str | None = None


def read_sae(folder: Path) -> dict[str, Any]:
    """The arguments of `Autoencoder` for the SAE in a folder."""
    if (folder / _SAELENS_WEIGHTS).is_file():
        return _read_saelens(folder)
    if (folder / _SPARSIFY_WEIGHTS).is_file():
        return _read_sparsify(folder)
    raise RavelError(f"found neither {_SAELENS_WEIGHTS} nor {_SPARSIFY_WEIGHTS}; name the folder of one hook")


def _read_saelens(folder: Path) -> dict[str, Any]:
    config = _read_config(folder / _CONFIG, _SaeLensConfig)
    layer = _layer(config.hook_name)
    if folder.name.startswith("mistral_7b_layer_"):  # SAELens knows this from its list of releases, not from the files
        raise RavelError("the mistral-7b-res-wg release needs constant_norm_rescale, which is not supported")
    is_topk = "topk" in (config.architecture, config.activation_fn)
    if is_topk and config.k is None:
        raise RavelError(f"{_CONFIG} names topk but gives no k")
    weights = _read_weights(folder / _SAELENS_WEIGHTS)
    if "scaling_factor" in weights and (weights["scaling_factor"] == 1).all():
        del weights["scaling_factor"]
    _check_shapes(weights, config.d_in, _VECTORS[config.architecture])

    if config.architecture == "gated":  # the gate is a threshold on the magnitude, since both share their directions
        scale = weights["r_mag"].exp()
        weights["W_enc"] *= scale
        weights["b_enc"] = weights["b_mag"]
        weights["threshold"] = weights["b_mag"] - scale * weights["b_gate"]
    if is_topk and config.rescale_acts_by_decoder_norm:
        norms = weights["W_dec"].norm(dim=1)
        weights["W_enc"] *= norms
        weights["b_enc"] *= norms
        weights["W_dec"] /= norms.where(norms > 0, 1)[:, None]
    arguments = _arguments(weights, config.k if is_topk else None, config.apply_b_dec_to_input)
    return arguments | {"layer": layer, "model_name": config.model_name, "centered": _is_centered(config)}


def _read_sparsify(folder: Path) -> dict[str, Any]:
    config = _read_config(folder / _CONFIG, _SparsifyConfig)
    layer = _layer(folder.name)
    run = folder.parent / RUN_CONFIG
    model_name = _read_config(run, _SparsifyRun).model if run.is_file() else None
    renamed = {"encoder.weight": "W_enc", "encoder.bias": "b_enc"}
    weights = {
        renamed.get(name, name): tensor.t() if name == "encoder.weight" else tensor
        for name, tensor in _read_weights(folder / _SPARSIFY_WEIGHTS).items()
    }
    _check_shapes(weights, config.d_in, _VECTORS["topk"])
    return _arguments(weights, config.k, True) | {"layer": layer, "model_name": model_name, "centered": False}


def _arguments(weights: dict[str, Tensor], k: int | None, subtracts_b_dec: bool) -> dict[str, Any]:
    if k is not None and k > len(weights["b_enc"]):
        raise RavelError(f"k is {k}, but there are only {len(weights['b_enc'])} features")
    return {
        "input_bias": weights["b_dec"] * subtracts_b_dec,
        "encoder": weights["W_enc"].contiguous(),
        "encoder_bias": weights["b_enc"],
        "threshold": weights.get("threshold", torch.zeros_like(weights["b_enc"])).clamp(min=0),
        "decoder": weights["W_dec"],
        "decoder_bias": weights["b_dec"],
        "mask": torch.ones_like(weights["b_enc"]),
        "k": k,
    }


def _layer(hook: str) -> int:
    """The block whose output a hook reads."""
    match = _BLOCK_HOOK.fullmatch(hook)
    layer = int(match["block"]) - bool(match["before"]) if match else -1
    if layer < 0:
        raise RavelError(f"its hook {hook!r} is no block's output, such as 'blocks.3.hook_resid_post' or 'layers.3'")
    return layer


def _is_centered(config: _SaeLensConfig) -> bool:
    """Whether TransformerLens had removed each token's mean from the activations that the SAE was trained on."""
    model = (config.model_name or "").lower()
    if config.metadata is None and config.model_kwargs is None:  # the early GPT-2 releases do not record it
        return "gpt2" in model
    centered = bool((config.model_kwargs or {}).get("center_writing_weights"))
    if centered and not re.search("gpt2|pythia", model):  # TransformerLens ignores the option without LayerNorm
        raise RavelError(f"center_writing_weights is supported for GPT-2 and Pythia, not for {config.model_name!r}")
    return centered


def _read_config(path: Path, schema: type[_Config]) -> _Config:
    if not path.is_file():
        raise RavelError(f"{path.name} is missing")
    try:
        return schema.model_validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        if first["type"] == "literal_error":
            raise RavelError(f"{field} = {first['input']!r} is not supported") from error
        raise RavelError(": ".join(filter(None, (path.name, field, first["msg"])))) from error


def _read_weights(path: Path) -> dict[str, Tensor]:
    try:
        return {name: tensor.float() for name, tensor in load_file(path).items()}
    except SafetensorError as error:
        raise RavelError(f"{path.name} is cut short or not a safetensors file") from error


def _check_shapes(weights: dict[str, Tensor], width: int, vectors: list[str]) -> None:
    """Refuse weights that hold anything but the two matrices, `b_dec` and these vectors over the features."""
    size = weights[vectors[0]].numel() if vectors[0] in weights else 0
    shapes = {"W_enc": (width, size), "W_dec": (size, width), "b_dec": (width,), **dict.fromkeys(vectors, (size,))}
    if unknown := weights.keys() - shapes.keys():
        raise RavelError(f"the tensor {min(unknown)!r} is not supported")
    if missing := shapes.keys() - weights.keys():
        raise RavelError(f"the tensor {min(missing)!r} is missing")
    for name, shape in shapes.items():
        if weights[name].shape != shape:
            raise RavelError(f"the tensor {name!r} has shape {tuple(weights[name].shape)}, not {shape}")
