"""A study's settings, and where its files lie."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from ravel.dataset.settings import DatasetSettings
from ravel.instance.settings import FilterSettings, PairSettings
from ravel.model.card import ModelCard, ModelSettings

Name = Annotated[str, Field(pattern=r"^\w[\w-]*$")]
"""Names become folders."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class LayerSettings(_Strict):
    fixed: NonNegativeInt | None = None
    """A layer to use whatever the scan shows."""
    scan: Annotated[int, Field(ge=2)] = 14
    """The whole vector is swapped at this many evenly spaced layers, to find the live ones."""
    pairs: PositiveInt = 100
    """Dev pairs per attribute for the scan."""
    trials: NonNegativeInt = 0
    """`mdas` is fitted at this many live layers and chooses among them. With 0, a fixed rule does."""
    mdas: dict[str, Any] = {}


class Profile(_Strict):
    filter: FilterSettings = FilterSettings()
    pairs: PairSettings = PairSettings()
    layer: LayerSettings = LayerSettings()
    seeds: PositiveInt = 1
    controls: bool = False
    """Whether every trained method is also fitted on shuffled answers, and on the model with random weights."""
    fit: dict[Name, dict[str, Any]] = {}
    """Settings per bundled method. A list of values is swept on dev."""
    saes: dict[str, Any] = {}
    """How the pretrained autoencoders' features are chosen."""


class RaySettings(_Strict):
    model_config = ConfigDict(frozen=True)

    address: str | None = None
    """A cluster to spread the work over, as `ray.init` takes it."""
    cpus: PositiveInt = 1
    gpus: NonNegativeInt = 0
    """What one worker takes. As many start as the cluster has room for."""


class Hardware(_Strict):
    device: str = "auto"
    memory_gb: PositiveFloat | None = None
    ray: RaySettings = RaySettings()


class Study(_Strict):
    model: ModelSettings
    types: Annotated[list[Name], Field(min_length=1)]
    methods: Annotated[list[Name], Field(min_length=1)]
    own: dict[Name, dict[str, Any]] = {}
    """Users' methods by their name in the report: `method` is `module:function`, and the rest its settings."""
    saes: dict[Name, str] = {}
    """Pretrained autoencoders by their name in the report: a folder, or a path on the hub."""
    profile: Literal["quick", "thorough"] = "quick"
    seed: NonNegativeInt = 0
    dataset: DatasetSettings = DatasetSettings()
    hardware: Hardware = Hardware()
    quick: Profile = Profile()
    thorough: Profile = Profile()
    _root: Path = Path()

    @field_validator("types", "methods")
    @classmethod
    def _distinct(cls, names: list[str]) -> list[str]:
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is listed twice")
        return names

    def at(self, root: Path) -> Self:
        """This study, with its `data` and `reports` folders in `root`."""
        study = self.model_copy()
        study._root = root
        return study

    @property
    def active(self) -> Profile:
        return getattr(self, self.profile)

    @property
    def card(self) -> ModelCard:
        return ModelCard.read(self.data("model.json"))

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.active.seeds)

    def layer(self, name: str) -> int:
        return int(self.data("layer", name, "layer.txt").read_text())

    def data(self, *parts: str) -> Path:
        return self._root.joinpath("data", *parts)

    @property
    def shelf(self) -> Path:
        """Where stages leave prepared pairs for each other, until the report is written."""
        return self.data(".work", "shelf")

    @property
    def reports(self) -> Path:
        return self._root / "reports"
