"""Fit and score a user's method in one go, so that its featurizers need no file format."""

import inspect
from pathlib import Path

from ravel.methods.registry import find
from ravel.stages.bench import Bench
from ravel.stages.study import Study
from ravel.stages.sweeping import controls, keep_results, sweep
from ravel.stages.work import working


def run(study: Study, name: str, label: str) -> None:
    instance, settings = study.data("instance", name), dict(study.own[label])
    method = settings.pop("method")
    function = find(method)
    code = sorted(Path(inspect.getfile(getattr(function, "func", function))).parent.glob("*.py"))
    with working(study, ("scores", name, label), instance, *code) as work:
        if not work.skips(name):
            bench, layer = Bench.of(study, instance), study.layer(name)
            folders, trials = sweep(work, bench, method, settings, layer, saves=False)
            keep_results(folders, work.out, trials=trials, controls=controls(work, bench, method, trials, layer))
