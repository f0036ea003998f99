"""The tables and the page, for the types and methods that the study lists."""

import json

import pandas as pd

from ravel.dataset import read_dataset
from ravel.errors import RavelError
from ravel.files import write_text
from ravel.instance.store import Selection
from ravel.report.render import render
from ravel.report.tables import TypeRun, inert, metrics, score_tables
from ravel.scores.results import Results
from ravel.stages.study import Study


def run(study: Study) -> None:
    runs = [_read(study, name) for name in study.types]
    scored = [run for run in runs if run.results]
    if not scored:
        raise RavelError(" ".join(run.selection.shortfall(run.name) for run in runs))
    scores, totals = score_tables(scored)
    curves = pd.concat(run.curve.assign(entity_type=run.name) for run in scored)
    files = render(runs, scores, totals, study.profile) | {
        "scores.csv": inert(scores).to_csv(index=False),
        "layers.csv": curves[curves["method"] == "full"].to_csv(index=False),
        "metrics.json": json.dumps(metrics(totals), indent=2),
    }
    for name, text in files.items():
        write_text(study.reports / name, text.rstrip())
    print(files["scores.md"])


def _read(study: Study, name: str) -> TypeRun:
    selection, notes = Selection.read(study.data("instance", name)), read_dataset(study.data("dataset", name)).notes
    if not selection.usable:
        return TypeRun(name, selection, notes, None, pd.DataFrame(), {})
    folders = {method: study.data("scores", name, method) for method in [*study.methods, *study.own]}
    folders |= {label: study.data("scores", name, "saes", label) for label in study.saes}
    layer = study.layer(name)
    curve = pd.read_csv(study.data("layer", name, "curve.csv"))
    return TypeRun(name, selection, notes, layer, curve, {method: Results.read(at) for method, at in folders.items()})
