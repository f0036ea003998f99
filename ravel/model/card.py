"""Which model exactly: its revision, dtype and shape, found without loading its weights."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from ravel.errors import RavelError
from ravel.files import digest

Dtype = Literal["auto", "float32", "bfloat16", "float16"]


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    """A hub name or a folder."""
    revision: str | None = None
    dtype: Dtype = "auto"


class ModelCard(BaseModel):
    """A resolved model. Everything made with a model records its card."""

    model_config = ConfigDict(frozen=True)

    name: str
    revision: str
    """The hub's commit, or a digest of a folder's files."""
    dtype: Dtype
    depth: int
    width: int

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def is_current(self) -> bool:
        """A commit on the hub never changes, but a folder can."""
        return not Path(self.name).is_dir() or _digest(Path(self.name)) == self.revision

    def check_layer(self, layer: int) -> None:
        if not 0 <= layer < self.depth:
            raise RavelError(f"layer {layer} is not in {self.name}, whose layers are 0 to {self.depth - 1}")

    def check_instance(self, attrs: Mapping[Hashable, Any]) -> None:
        """Refuse a table of pairs whose `attrs` name another model."""
        if "model" in attrs:
            self.check_same(ModelCard(**attrs["model"]), "this instance")

    def check_same(self, other: "ModelCard", what: str) -> None:
        """Refuse `what`, made with `other`, unless it has this model's weights. Name and dtype may differ."""
        if other.revision != self.revision:
            raise RavelError(
                f"{what} was made with {other.name} at {other.revision[:12]}, not {self.name} at {self.revision[:12]}"
            )


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to fetch or read a model into one line that says what to do."""
    try:
        yield
    except RavelError:
        raise
    except (OSError, ValueError) as error:
        raise RavelError(
            f"cannot load the model {name!r}: {str(error).strip().splitlines()[0].rstrip('.')}. Check the name or "
            "folder; if the model is gated or private, accept its terms on its hub page and run `hf auth login`. "
            "It must be a causal language model with safetensors weights and no code of its own."
        ) from None


def resolve(settings: ModelSettings) -> ModelCard:
    from transformers import AutoConfig
    from transformers.utils import cached_file

    name = settings.name
    with explained(name):
        file = Path(str(cached_file(name, "config.json", revision=settings.revision)))
        config = AutoConfig.from_pretrained(name, revision=settings.revision, trust_remote_code=False)
    dtype = _best_dtype(str(config.dtype)) if settings.dtype == "auto" else settings.dtype
    revision = _digest(Path(name)) if Path(name).is_dir() else file.parent.name
    text = config.get_text_config()
    return ModelCard(name=name, revision=revision, dtype=dtype, depth=text.num_hidden_layers, width=text.hidden_size)


def _best_dtype(stored: str) -> Dtype:
    """bfloat16 where the hardware has it, unless the weights are stored wider: GPT-2's logits do not survive it."""
    import torch

    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return "bfloat16" if native and stored.endswith("float16") else "float32"


def _digest(folder: Path) -> str:
    return digest(*sorted(path for path in folder.iterdir() if path.suffix in {".json", ".model", ".safetensors"}))
