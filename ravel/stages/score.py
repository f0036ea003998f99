"""Score one bundled method's featurizers on the test splits."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ravel.files import digest, read_parquet
from ravel.methods.common.store import load_featurizer
from ravel.model.load import open_model
from ravel.stages.bench import Bench
from ravel.stages.study import Study
from ravel.stages.sweeping import controls, keep_results, label, score
from ravel.stages.work import Job, working


def run(study: Study, name: str, method: str) -> None:
    instance, fitted = study.data("instance", name), study.data("featurizers", name, method)
    with working(study, ("scores", name, method), instance, fitted) as work:
        if not work.skips(name):
            bench = Bench.of(study, instance)
            equal: dict[str, list[tuple[str, int]]] = {}  # `full`, for one, is the same for every target and seed
            for use in product(bench.targets, study.seeds):
                equal.setdefault(digest(fitted / label(*use)), []).append(use)
            model = open_model(bench.card, "cpu")
            jobs: dict[str, Job] = {
                key: partial(_job, load_featurizer(fitted / label(*uses[0]), model), uses)
                for key, uses in equal.items()
            }
            folders, trials = work.run(bench, jobs, f"Scoring {method}"), read_parquet(fitted / "sweep.parquet")
            checks = controls(work, bench, method, trials, study.layer(name))
            keep_results(folders, work.out, trials=trials, controls=checks)


def _job(featurizer: Any, uses: list[tuple[str, int]], bench: Bench, out: Path) -> None:
    score(featurizer.to(bench.model.device), featurizer.layer, uses, bench, out)
