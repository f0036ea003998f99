"""Fit one bundled method for every attribute of a type."""

from ravel.files import write_parquet
from ravel.stages.bench import Bench
from ravel.stages.study import Study
from ravel.stages.sweeping import keep_featurizers, sweep
from ravel.stages.work import working


def run(study: Study, name: str, method: str) -> None:
    instance = study.data("instance", name)
    with working(study, ("featurizers", name, method), instance) as work:
        if not work.skips(name):
            settings = study.active.fit.get(method, {})
            folders, trials = sweep(work, Bench.of(study, instance), method, settings, study.layer(name), saves=True)
            keep_featurizers(folders, work.out)
            write_parquet(work.out / "sweep.parquet", trials)
