"""Fit one bundled method for every attribute of a type."""

from ravel.files import write_parquet
from ravel.methods.store import save_featurizer
from ravel.scores.sweep import sweep
from ravel.stages.loading import Bench
from ravel.stages.study import Study


def run(study: Study, name: str, method: str) -> None:
    bench, folder = Bench(study, name), study.data("featurizers", name, method)
    fitted, trials = sweep(method, study.active.fit.get(method, {}), bench.on("train"), bench.on("dev"), bench.seeds)
    for (target, seed), featurizer in fitted.items():
        save_featurizer(featurizer, folder / bench.label(target, seed), bench.model, bench.layer)
    write_parquet(folder / "sweep.parquet", trials)
