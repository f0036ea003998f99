"""Score one bundled method's featurizers on the test splits."""

from itertools import product

from ravel.files import read_parquet
from ravel.methods.common.store import load_featurizer
from ravel.scores.outcomes import evaluate
from ravel.stages.loading import Bench, skipped
from ravel.stages.study import Study


def run(study: Study, name: str, method: str) -> None:
    out = study.data("scores", name, method)
    if skipped(study, name, out):
        return
    bench, folder = Bench(study, name), study.data("featurizers", name, method)
    fitted = {
        key: load_featurizer(folder / bench.label(*key), bench.model) for key in product(bench.targets, bench.seeds)
    }
    evaluate(fitted, bench.on("test"), read_parquet(folder / "sweep.parquet")).write(out)
