"""Fit and score a user's method in one go, so that its featurizers need no file format."""

from ravel.scores.outcomes import evaluate
from ravel.scores.sweep import sweep
from ravel.stages.loading import Bench, skipped
from ravel.stages.study import Study


def run(study: Study, name: str, label: str) -> None:
    out = study.data("scores", name, label)
    if skipped(study, name, out):
        return
    bench, settings = Bench(study, name), dict(study.own[label])
    fitted, trials = sweep(settings.pop("method"), settings, bench.on("train"), bench.on("dev"), bench.seeds)
    evaluate(fitted, bench.on("test"), trials).write(out)
