"""What a stage's jobs run on: the pinned model, and an instance's pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Self
from uuid import uuid4

import pandas as pd

from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.instance.store import load_pairs, of_stage
from ravel.model.card import ModelCard
from ravel.model.load import Model, open_model
from ravel.scores.controls import shuffled
from ravel.stages.shelf import Shelved
from ravel.stages.study import Study


@lru_cache(1)
def _open_once(card: ModelCard, device: str, memory_gb: float | None, untrained: bool) -> Model:
    return replace(open_model(card, device, memory_gb), untrained=untrained)


@dataclass
class Bench:
    """Small until it is used, so that it can be sent to a worker."""

    card: ModelCard
    device: str
    memory_gb: float | None
    pairs: pd.DataFrame
    shelf: Path | None
    untrained: bool = False
    identity: str = field(default_factory=lambda: uuid4().hex, init=False)
    _kept: dict[tuple[str, int], Interchange] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, study: Study, instance: Path | None = None) -> Self:
        card = study.card
        if not card.is_current():
            raise RavelError(
                f"{card.name} has changed since it was pinned; delete {study.data('model.json')} and run again"
            )
        pairs = load_pairs(instance) if instance else pd.DataFrame()
        hardware = study.hardware
        return cls(card, hardware.device, hardware.memory_gb, pairs, None if hardware.ray.address else study.shelf)

    def controls(self, seed: int) -> Iterator[tuple[str, Self]]:
        """The benches on which no method should succeed, by name."""
        self._kept.clear()
        yield "shuffled answers", replace(self, pairs=shuffled(self.pairs, seed))
        yield "random weights", replace(self, untrained=True)

    @property
    def model(self) -> Model:
        return _open_once(self.card, self.device, self.memory_gb, self.untrained)

    @property
    def targets(self) -> list[str]:
        return self.pairs["attribute"].unique().tolist()

    def on(self, stage: str, layer: int) -> Interchange:
        """The pairs of a stage. Their preparation is kept until another layer is asked for."""
        self._kept = {key: kept for key, kept in self._kept.items() if key[1] == layer}
        if (stage, layer) not in self._kept:
            self._kept[stage, layer] = Shelved(self.model, of_stage(self.pairs, stage), layer, self.shelf)
        return self._kept[stage, layer]
