"""Fit and score a user's method in one go, so that its featurizers need no file format."""

from ravel.scores.outcomes import evaluate
from ravel.scores.sweep import sweep
from ravel.stages.loading import Bench
from ravel.stages.study import Study


def run(study: Study, name: str, label: str) -> None:
    bench, settings = Bench(study, name), dict(study.own[label])
    fitted, trials = sweep(settings.pop("method"), settings, bench.on("train"), bench.on("dev"), bench.seeds)
    evaluate(fitted, bench.on("test"), trials).write(study.data("scores", name, label))
