"""Every stage is a process of its own. The first to prepare some pairs leaves the result on disk for the others."""

from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ravel.engine.forest import Forest
from ravel.engine.interchange import COLUMNS, Interchange
from ravel.files import atomic
from ravel.model.load import Model
from ravel.stages.work import code_digest, fingerprint

LIMIT = 6 << 30
"""Bytes on the shelf. Past this, the files that were used longest ago go."""


class Shelved(Interchange):
    """Prepares all at once, so that results are the same bits with and without a shelf."""

    def __init__(self, model: Model, pairs: pd.DataFrame, layer: int, shelf: Path | None) -> None:
        super().__init__(model, pairs, layer)
        self.shelf = shelf

    @cached_property
    def forest(self) -> Forest:
        model, forest = self.model, Forest(self.model, self.pairs, self.layer)
        if self.shelf is None or model.device.type != "cpu":  # a GPU computes quicker than a disk reads
            forest.prepare()
            return forest
        machine = code_digest(), torch.__version__, torch.get_num_threads(), model.budget
        file = self.shelf / fingerprint(machine, model.card, model.untrained, self.layer, self.pairs[COLUMNS].to_csv())
        try:
            forest.prepare(load_file(file))
            file.touch()
        except (OSError, SafetensorError):
            forest.prepare()
            with suppress(OSError, SafetensorError):  # a full disk only costs time
                _shelve(forest, file)
        return forest


def _shelve(forest: Forest, file: Path) -> None:
    with atomic(file) as partial:
        save_file(forest.runner.kept(), partial)
    files = sorted(file.parent.iterdir(), key=lambda other: -other.stat().st_mtime)
    for other, total in zip(files, accumulate(other.stat().st_size for other in files), strict=True):
        if total > LIMIT:
            other.unlink()
