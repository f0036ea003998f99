"""Sparse autoencoders that were trained elsewhere, from a folder or the Hugging Face hub."""

import glob
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from pydantic import PositiveFloat

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.methods.common.autoencoder import Autoencoder
from ravel.methods.common.classifier import classify
from ravel.methods.common.featurizers import Size
from ravel.methods.common.masks import learn_mask, with_mask
from ravel.methods.pretrained_formats import OWN_FILES, RUN_CONFIG, read_sae


def load_sae(path: str | Path) -> Autoencoder:
    """Read a SAELens or sparsify SAE from a folder, or from the hub as `owner/repo[/sub/folder][@revision]`."""
    folder = Path(path).expanduser()
    try:
        return Autoencoder(**read_sae(folder.resolve() if folder.is_dir() else _download(path)))
    except RavelError as error:
        raise RavelError(f"cannot load the SAE {path}: {error}") from error


def choose_features(
    sae: Autoencoder,
    train: Interchange,
    target: str,
    by: Literal["classifier", "mask"] = "classifier",
    size: Size = 0.25,
    penalty: PositiveFloat = 10,
    keep_error: bool = True,
) -> Featurizer:
    """The SAE with a mask for `target`: `size` features from an L1 classifier, or learned by the multi-task loss."""
    whole: Any = with_mask(sae, sae.mask)
    whole.keep_error = keep_error
    return learn_mask(whole, train, target) if by == "mask" else classify(whole, train, target, size, penalty)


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
