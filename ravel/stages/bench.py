"""What a stage's jobs run on: the pinned model, and an instance's pairs."""

from dataclasses import dataclass, field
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
from ravel.stages.study import Study

_open_once = lru_cache(1)(open_model)


@dataclass
class Bench:
    """Small until it is used, so that it can be sent to a worker."""

    card: ModelCard
    device: str
    memory_gb: float | None
    pairs: pd.DataFrame
    identity: str = field(default_factory=lambda: uuid4().hex)
    _kept: dict[tuple[str, int], Interchange] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Study, instance: Path | None = None) -> Self:
        card = study.card
        if not card.is_current():
            raise RavelError(
                f"{card.name} has changed since it was pinned; delete {study.data('model.json')} and run again"
            )
        pairs = load_pairs(instance) if instance else pd.DataFrame()
        return cls(card, study.hardware.device, study.hardware.memory_gb, pairs)

    @property
    def model(self) -> Model:
        return _open_once(self.card, self.device, self.memory_gb)

    @property
    def targets(self) -> list[str]:
        return self.pairs["attribute"].unique().tolist()

    def on(self, stage: str, layer: int) -> Interchange:
        """The pairs of a stage. Their preparation is kept until another layer is asked for."""
        self._kept = {key: kept for key, kept in self._kept.items() if key[1] == layer}
        if (stage, layer) not in self._kept:
            self._kept[stage, layer] = Interchange(self.model, of_stage(self.pairs, stage), layer)
        return self._kept[stage, layer]
