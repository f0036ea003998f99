"""Sparse autoencoders that were trained elsewhere, from a folder or the Hugging Face hub."""

import glob
from pathlib import Path, PurePosixPath
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from torch import Tensor, nn

from ravel.errors import RavelError
from ravel.methods.pretrained_formats import OWN_FILES, RUN_CONFIG, read_sae


class PretrainedSAE(nn.Module):
    """A featurizer whose features are the pre-activations above their threshold, and among the `k` largest if given.

    `PretrainedSAE(**sae.state_dict(), **sae.settings)` rebuilds it.
    """

    input_bias: Tensor
    encoder: Tensor
    encoder_bias: Tensor
    threshold: Tensor
    decoder: Tensor
    decoder_bias: Tensor
    mask: Tensor

    def __init__(
        self,
        *,
        input_bias: Tensor,
        encoder: Tensor,
        encoder_bias: Tensor,
        threshold: Tensor,
        decoder: Tensor,
        decoder_bias: Tensor,
        mask: Tensor,
        layer: int,
        model_name: str | None,
        k: int | None,
        centered: bool,
    ) -> None:
        super().__init__()
        self.register_buffer("input_bias", input_bias)
        self.register_buffer("encoder", encoder)
        self.register_buffer("encoder_bias", encoder_bias)
        self.register_buffer("threshold", threshold)
        self.register_buffer("decoder", decoder)
        self.register_buffer("decoder_bias", decoder_bias)
        self.register_buffer("mask", mask)
        self.layer = layer
        self.model_name = model_name
        self.k = k
        self.centered = centered

    @property
    def width(self) -> int:
        """The width of the residual stream that it reads."""
        return len(self.decoder_bias)

    @property
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments that are no tensors."""
        return {"layer": self.layer, "model_name": self.model_name, "k": self.k, "centered": self.centered}

    def encode(self, x: Tensor) -> Tensor:
        if self.centered:  # `decode` cannot restore the mean, which such a model's LayerNorms discard anyway
            x = x - x.mean(dim=-1, keepdim=True)
        pre = (x - self.input_bias) @ self.encoder + self.encoder_bias
        features = pre.where(pre > self.threshold, 0)
        if self.k is None:
            return features
        largest = features.topk(self.k, sorted=False)
        return torch.zeros_like(features).scatter(-1, largest.indices, largest.values)

    def decode(self, features: Tensor) -> Tensor:
        return features @ self.decoder + self.decoder_bias


def load_sae(path: str | Path) -> PretrainedSAE:
    """Read a SAELens or sparsify SAE from a folder, or from the hub as `owner/repo[/sub/folder][@revision]`."""
    folder = Path(path).expanduser()
    try:
        return PretrainedSAE(**read_sae(folder.resolve() if folder.is_dir() else _download(path)))
    except RavelError as error:
        raise RavelError(f"cannot load the SAE {path}: {error}") from error


def _download(path: str | Path) -> Path:
    name, _, revision = str(path).partition("@")
    parts = PurePosixPath(name).parts
    if isinstance(path, Path) or Path(path).exists() or len(parts) < 2 or name.startswith(("/", ".", "~")):
        raise RavelError("it is no folder")
    subfolder = PurePosixPath(*parts[2:])
    files = [*(subfolder / file for file in OWN_FILES), subfolder.parent / RUN_CONFIG]
    try:
        snapshot = snapshot_download(
            "/".join(parts[:2]), revision=revision or None, allow_patterns=[glob.escape(str(file)) for file in files]
        )
    except (OSError, HFValidationError) as error:
        raise RavelError(f"it is no folder, and the hub did not give it ({str(error).splitlines()[0]})") from error
    return Path(snapshot) / subfolder
