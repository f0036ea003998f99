"""The report's figures, as SVG."""

import io
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from ravel.report.tables import TypeRun

STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ravel",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
PERCENT = (-3, 103)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


@mpl.rc_context(STYLE)
def by_layer(run: TypeRun) -> str:
    figure = Figure((5.2, 3.8))
    axes = figure.subplots()
    for method, curve in run.curve.groupby("method"):
        for color, part in enumerate(["cause", "iso", "disentangle"]):
            line = "o-" if method == "full" else "s--"
            axes.plot(curve["layer"], curve[part], line, color=f"C{color}", ms=3, label=f"{part.title()}, {method}")
    axes.axvline(run.layer or 0, color="grey", ls=":", label="chosen layer")
    axes.set(xlabel="layer", ylabel="percent", ylim=PERCENT)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return _svg(figure)


@mpl.rc_context(STYLE)
def probes(run: TypeRun) -> str:
    """What can be read from each layer, over what the model uses."""
    figure = Figure((7.5, 3.2))
    axes, full = figure.subplots(), run.curve[run.curve["method"] == "full"]
    lines: list[Any] = [axes.fill_between(full["layer"], full["cause"], color="0.88", lw=0)]
    labels = ["Cause, whole vector"]
    for color, (attribute, rows) in enumerate(run.probes.groupby("attribute", sort=False)):
        for part, style in {"accuracy": "-", "selectivity": "--"}.items():
            lines += axes.plot(rows["layer"], rows[part], style, color=f"C{color}", lw=1.3)
            labels.append(f"{attribute}: {part}")
    axes.set(xlabel="layer", ylabel="percent", ylim=(min(0, run.probes["selectivity"].min()) - 3, PERCENT[1]))
    figure.legend(lines, labels, loc="outside right center", frameon=False)
    return _svg(figure)


@mpl.rc_context(STYLE)
def trade_off(run: TypeRun, totals: pd.DataFrame) -> str:
    """Each method's test score, and the path that its sweep took on dev as the feature grew."""
    figure = Figure((5.2, 3.8))
    axes = figure.subplots()
    axes.plot([0, 100], [100, 0], color="lightgrey", lw=1)
    tested = totals[totals["entity_type"] == run.name].groupby("method")[["cause", "iso"]].mean()
    for i, (method, results) in enumerate(run.results.items()):
        style: dict[str, Any] = {"color": f"C{i % 10}", "marker": "osD^"[i // 10 % 4]}
        axes.plot(*tested.loc[method, ["cause", "iso"]], ls="", ms=7, label=method, **style)
        if "cause" in results.trials:
            path = results.trials.groupby("setting")[["size", "cause", "iso"]].mean().sort_values("size")
            axes.plot(path["cause"], path["iso"], ms=3, lw=1, mfc="white", **style)
    axes.set(xlabel="Cause", ylabel="Iso", xlim=PERCENT, ylim=PERCENT)
    figure.legend(loc="outside right center", frameon=False)
    return _svg(figure)
