"""Fit one bundled method for every attribute of a type."""

from ravel.files import write_parquet
from ravel.methods.common.store import save_featurizer
from ravel.scores.sweep import sweep
from ravel.stages.loading import Bench, skipped
from ravel.stages.study import Study


def run(study: Study, name: str, method: str) -> None:
    out = study.data("featurizers", name, method)
    if skipped(study, name, out):
        return
    bench = Bench(study, name)
    fitted, trials = sweep(method, study.active.fit.get(method, {}), bench.on("train"), bench.on("dev"), bench.seeds)
    for (target, seed), featurizer in fitted.items():
        save_featurizer(featurizer, out / bench.label(target, seed), bench.model, bench.layer)
    write_parquet(out / "sweep.parquet", trials)
