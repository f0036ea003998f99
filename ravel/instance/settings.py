"""How an instance is chosen."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from ravel.dataset.split import MIN_TEMPLATES

TemplateCount = Annotated[int, Field(ge=MIN_TEMPLATES)]


class FilterSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    candidates: PositiveInt | None = 1000
    """The model is asked about this many entities, the dataset's first; None for all."""
    screen: PositiveInt = 48
    """Templates are ranked on this many of the candidates."""
    train_templates: TemplateCount = 6
    held_out_templates: TemplateCount = 4
    """Templates kept per attribute in dev, and again in test."""
    entities: PositiveInt = 160
    entities_of: dict[str, PositiveInt] = {}
    """Entities kept, and other counts for named types."""
    floor: Annotated[float, Field(ge=0, le=100)] = 80
    """The accuracy, in percent, that an attribute needs on the kept entities and templates."""
    attributes_of: dict[str, Annotated[list[str], Field(min_length=2)]] = {}
    """For named types, the attributes to keep whatever their accuracy."""


class PairSettings(BaseModel):
    """Pairs per attribute, in the train split and in each dev and test split."""

    model_config = ConfigDict(extra="forbid")

    train: PositiveInt = 2000
    dev: PositiveInt = 200
    test: PositiveInt = 300
