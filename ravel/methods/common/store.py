"""Fitted featurizers on disk: tensors as safetensors, and beside them JSON that says what they were fitted on."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ravel.engine.featurizer import Featurizer
from ravel.errors import RavelError
from ravel.files import atomic
from ravel.methods.common.autoencoder import Autoencoder
from ravel.methods.common.featurizers import Axes, Linear
from ravel.model.card import ModelCard
from ravel.model.load import Model

KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Axes, Linear, Autoencoder)}


class _Header(BaseModel):
    format: Literal[1] = 1
    kind: Literal["Axes", "Linear", "Autoencoder"]
    settings: dict[str, Any]
    model: ModelCard
    layer: int


def save_featurizer(featurizer: Any, folder: str | Path, model: Model, layer: int) -> None:
    """Save what a bundled method fitted, with the model and layer that it is for."""
    if type(featurizer) not in KINDS.values():
        raise RavelError(f"only {', '.join(KINDS)} can be saved, not {type(featurizer).__name__}")
    kind: Any = type(featurizer).__name__
    header = _Header(kind=kind, settings=getattr(featurizer, "settings", {}), model=model.card, layer=layer)
    with atomic(Path(folder, "featurizer.json")) as text, atomic(Path(folder, "featurizer.safetensors")) as tensors:
        tensors.write_bytes(save({name: tensor.contiguous() for name, tensor in featurizer.state_dict().items()}))
        text.write_text(header.model_dump_json(indent=2), "utf-8")


def load_featurizer(folder: str | Path, model: Model) -> Featurizer:
    """A saved featurizer, on the model's device. It carries its `layer`, and is refused at any other."""
    try:
        header = _Header.model_validate_json(Path(folder, "featurizer.json").read_bytes())
        tensors = load_file(Path(folder, "featurizer.safetensors"), str(model.device))
    except (OSError, ValidationError, SafetensorError) as error:
        raise RavelError(f"{folder} holds no whole featurizer: {str(error).splitlines()[0]}") from None
    model.card.check_same(header.model, f"the featurizer in {folder}")
    # The file's own memory is unaligned, which sends products to kernels that round differently.
    featurizer = KINDS[header.kind](**{name: tensor.clone() for name, tensor in tensors.items()}, **header.settings)
    featurizer.layer = header.layer
    return featurizer
