"""The tables and the page, for the types and methods that the study lists."""

import json
import shutil

import pandas as pd

from ravel.dataset import read_dataset
from ravel.errors import RavelError
from ravel.files import read_parquet, write_text
from ravel.instance.store import Selection
from ravel.report.render import render
from ravel.report.tables import TypeRun, falls, inert, metrics, score_tables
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
        "probes.csv": _csv({run.name: run.probes.round(2) for run in scored}),
        "ablation.csv": _csv({run.name: falls(run) for run in scored}),
        "metrics.json": json.dumps(metrics(totals), indent=2),
    }
    for name, text in files.items():
        write_text(study.reports / name, text.rstrip())
    shutil.rmtree(study.shelf, ignore_errors=True)
    print(files["scores.md"])


def _csv(tables: dict[str, pd.DataFrame]) -> str:
    return inert(pd.concat(tables, names=["entity_type"]).reset_index("entity_type")).to_csv(index=False)


def _read(study: Study, name: str) -> TypeRun:
    selection, notes = Selection.read(study.data("instance", name)), read_dataset(study.data("dataset", name)).notes
    if not selection.usable:
        return TypeRun(name, selection, notes, None, pd.DataFrame(), pd.DataFrame(), {})
    folders = {method: study.data("scores", name, method) for method in [*study.methods, *study.own]}
    folders |= {label: study.data("scores", name, "saes", label) for label in study.saes}
    layer = study.layer(name)
    curve = pd.read_csv(study.data("layer", name, "curve.csv"))
    probes = read_parquet(study.data("probes", name, "probes.parquet"))
    results = {method: Results.read(folder) for method, folder in folders.items()}
    return TypeRun(name, selection, notes, layer, curve, probes, results)
