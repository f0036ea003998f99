"""Score one bundled method's featurizers on the test splits."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ravel.files import read_parquet
from ravel.methods.common.store import load_featurizer
from ravel.model.load import open_model
from ravel.stages.bench import Bench
from ravel.stages.study import Study
from ravel.stages.sweeping import keep_results, label, score
from ravel.stages.work import Job, working


def run(study: Study, name: str, method: str) -> None:
    instance, fitted = study.data("instance", name), study.data("featurizers", name, method)
    with working(study, ("scores", name, method), instance, fitted) as work:
        if not work.skips(name):
            bench = Bench.of(study, instance)
            jobs: dict[tuple[str, int], Job] = {
                key: partial(_job, load_featurizer(fitted / label(*key), open_model(bench.card, "cpu")), *key)
                for key in product(bench.targets, study.seeds)
            }
            keep_results(work.run(bench, jobs, f"Scoring {method}"), read_parquet(fitted / "sweep.parquet"), work.out)


def _job(featurizer: Any, target: str, seed: int, bench: Bench, out: Path) -> None:
    score(featurizer.to(bench.model.device), featurizer.layer, target, seed, bench, out)
