"""The score table as Markdown and LaTeX, and the whole report as HTML."""

import base64
import json
import re

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ravel.report import figures
from ravel.report.tables import OVERALL, PAPER, TypeRun, changes, control_table, falls

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"} | {mark: "\\" + mark for mark in "&%$#_{}"}

_templates = Environment(
    loader=PackageLoader("ravel.report"),
    autoescape=select_autoescape(["html.jinja"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "one": lambda number: "–" if pd.isna(number) else f"{number:.1f}",
    "latex": lambda text: text.translate(str.maketrans(_LATEX)),
    "markdown": lambda text: re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", " ".join(text.split())),
    "image": lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode(),
    "setting": lambda text: ", ".join(f"{key} {value}" for key, value in json.loads(text).items()),
}


def render(runs: list[TypeRun], scores: pd.DataFrame, totals: pd.DataFrame, profile: str) -> dict[str, str]:
    """The text of each file, by its name."""
    scored = [run for run in runs if run.results]
    kept = {run.name: ", ".join(run.selection.kept) for run in scored} | {OVERALL: "the mean of the types"}
    tables = [
        {
            "name": name,
            "attributes": kept[name],
            "rows": {method: both.set_index("split") for method, both in rows.groupby("method", sort=False)},
        }
        for name, rows in totals.groupby("entity_type", sort=False)
    ]
    context = {"model": runs[0].selection.model, "profile": profile, "runs": runs, "tables": tables, "paper": PAPER}
    context |= {"scores": scores, "totals": totals, "figures": figures}
    context |= {"changes": changes, "falls": falls, "control_table": control_table}
    return {
        name: _templates.get_template(f"{name}.jinja").render(context)
        for name in ("index.html", "scores.md", "scores.tex")
    }
