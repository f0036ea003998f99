"""A whole study in one process."""

import json
from collections.abc import Callable
from functools import partial
from types import ModuleType

from ravel.files import write_text
from ravel.stages import dataset, filter, fit, layer, model, own, pairs, probes, report, saes, score
from ravel.stages.study import Study
from ravel.stages.work import alone, study_fingerprint


def run(study: Study, sources: dict[str, str]) -> None:
    """Run every stage. `sources` holds each type's name or folder. A rerun skips what a killed run finished."""
    with alone(study.data(".work"), study.data()):
        model.run(study)
        for name in study.types:
            dataset.run(study, name, sources[name])
        key, log = study_fingerprint(study, *(study.data("dataset", name) for name in study.types)), []
        progress = study.data(".work", "progress.json")
        if progress.exists():
            log = json.loads(progress.read_bytes()).get(key, [])
        write_text(progress, json.dumps({key: log}))
        for title, step in _steps(study).items():
            print(f"{title}: done before" if title in log else title, flush=True)
            if title not in log:
                step()
                log += [title] * (not title.startswith(("own", "saes")))  # these read files that the key leaves out
                write_text(progress, json.dumps({key: log}))
        report.run(study)
        progress.unlink()


def _steps(study: Study) -> dict[str, Callable[[], None]]:
    calls: list[tuple[ModuleType, tuple[str, ...]]] = [(stage, ()) for stage in (filter, pairs, layer, probes)]
    calls += [(stage, (method,)) for method in study.methods for stage in (fit, score)]
    calls += [*((own, (label,)) for label in study.own), (saes, ())]
    return {
        " ".join([stage.__name__.rpartition(".")[2], name, *more]): partial(stage.run, study, name, *more)
        for name in study.types
        for stage, more in calls
    }
