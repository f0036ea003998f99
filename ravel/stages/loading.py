"""The pinned model and instance, for the stages that run it."""

from pathlib import Path
from urllib.parse import quote

from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.files import write_text
from ravel.instance.store import Selection, load_pairs, of_stage
from ravel.model.load import Model, open_model
from ravel.stages.study import Study


def pinned_model(study: Study) -> Model:
    card = study.card
    if not card.is_current():
        raise RavelError(
            f"{card.name} has changed since it was pinned; delete {study.data('model.json')} and run again"
        )
    return open_model(card, **study.hardware.model_dump())


def skipped(study: Study, name: str, out: Path) -> bool:
    """A type that gave no instance does not stop the others. Its later stages leave the reason in their folder."""
    selection = Selection.read(study.data("instance", name))
    if not selection.usable:
        write_text(out / "skipped.txt", selection.shortfall(name))
    return not selection.usable


class Bench:
    """A type's instance at its chosen layer."""

    def __init__(self, study: Study, name: str) -> None:
        self.model, self.pairs = pinned_model(study), load_pairs(study.data("instance", name))
        self._choice = study.data("layer", name, "layer.txt")
        self.targets: list[str] = self.pairs["attribute"].unique().tolist()
        self.seeds = range(study.seed, study.seed + study.active.seeds)

    @property
    def layer(self) -> int:
        return int(self._choice.read_text())

    def on(self, stage: str, layer: int | None = None) -> Interchange:
        return Interchange(self.model, of_stage(self.pairs, stage), self.layer if layer is None else layer)

    def label(self, target: str, seed: int) -> str:
        """The name of a featurizer's folder. An attribute's name can hold any character."""
        return f"{quote(target, safe=' ')}-{seed}"
