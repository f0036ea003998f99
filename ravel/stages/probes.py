"""Probe every layer for each attribute of a type."""

import shutil
from functools import partial
from pathlib import Path

from ravel.diagnostics.probes import probe
from ravel.files import write_parquet
from ravel.stages.bench import Bench
from ravel.stages.study import Study
from ravel.stages.work import working


def run(study: Study, name: str) -> None:
    instance = study.data("instance", name)
    with working(study, ("probes", name), instance) as work:
        if not work.skips(name):
            [folder] = work.run(Bench.of(study, instance), {name: partial(_job, study.seed)}, "Probing").values()
            shutil.copy(folder / "probes.parquet", work.out)


def _job(seed: int, bench: Bench, out: Path) -> None:
    write_parquet(out / "probes.parquet", probe(bench.model, bench.pairs, seed))
