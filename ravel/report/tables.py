"""The report's numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ravel.instance.store import Selection
from ravel.scores.bootstrap import by_split, mean_rates, rates, summary
from ravel.scores.results import Results

OVERALL = "all types"
COLUMNS = "model entity_type split method attribute layer size cause iso disentangle ci_low ci_high pairs".split()  # noqa: SIM905
PAPER = pd.DataFrame(
    {
        "entity": [40.5, 39.5, 48.6, 48.8, 52.2, 53.7, 56.5, 60.1],
        "context": [39.5, 39.1, 46.8, 50.9, 49.8, 53.9, 57.3, 65.6],
    },
    ["full", "pca", "sae", "rlap", "dbm", "mdbm", "das", "mdas"],
)
"""Disentangle on Llama2-7B, from Huang et al. 2024."""


@dataclass(frozen=True)
class TypeRun:
    """All that a study found for one entity type. Without an instance, only the first three are filled."""

    name: str
    selection: Selection
    notes: list[str]
    layer: int | None
    curve: pd.DataFrame
    probes: pd.DataFrame
    results: dict[str, Results]


def score_tables(runs: list[TypeRun]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Scores per attribute, and their means per type and, if there are several, over the types."""
    rows, means = [], {}
    for run in runs:
        for method, results in run.results.items():
            features = results.features.groupby("target")[["layer", "size"]].mean().round().astype(int)
            for split, outcomes in by_split(results.outcomes).items():
                found = rates(outcomes)
                means[run.name, split, method] = np.mean(list(found.values()), 0)
                key = {"model": run.selection.model.name, "entity_type": run.name, "split": split, "method": method}
                key["pairs"] = outcomes["pair"].nunique()
                rows += [{**key, "attribute": a, **features.loc[a], **summary(rate)} for a, rate in found.items()]
    if len(runs) > 1:
        for split, method in dict.fromkeys(key[1:] for key in means):
            means[OVERALL, split, method] = np.mean([means[run.name, split, method] for run in runs], 0)
    keys = ("entity_type", "split", "method")
    totals = [dict(zip(keys, key, strict=True)) | summary(rate) for key, rate in means.items()]
    return pd.DataFrame(rows)[COLUMNS].round(2), pd.DataFrame(totals).round(2)


def changes(results: Results) -> pd.DataFrame:
    """For each target's feature (rows), the percentage of each attribute's answers that became the source's."""
    order = results.outcomes["target"].unique()
    return 100 * results.outcomes.pivot_table("moved", "target", "attribute").loc[order, order].astype(float)


def falls(run: TypeRun) -> pd.DataFrame:
    """By method, ablated feature and attribute: the fall in accuracy, in points, over the seeds."""
    table = pd.concat(results.ablation.assign(method=method) for method, results in run.results.items())
    return table.groupby(["method", "target", "attribute"], sort=False, as_index=False)["fall"].mean().round(2)


def control_table(run: TypeRun) -> pd.DataFrame:
    """Per method, over both splits: its distances, and under each control and without one its Cause and Iso."""
    rows = {}
    for method, results in run.results.items():
        rows[method] = dict(results.features[["norm", "distance"]].mean())
        for control, outcomes in pd.concat([results.outcomes.assign(control="real"), results.controls]).groupby(
            "control"
        ):
            cause, iso, _ = np.mean([mean_rates(split)[:, 0] for split in by_split(outcomes).values()], 0)
            rows[method] |= {f"{control} cause": cause, f"{control} iso": iso}
    return pd.DataFrame.from_dict(rows, "index")


def metrics(totals: pd.DataFrame) -> dict[str, dict[str, dict[str, float]]]:
    """Disentangle by type, method and split."""
    return {
        name: rows.pivot(index="method", columns="split", values="disentangle").to_dict("index")
        for name, rows in totals.groupby("entity_type", sort=False)
    }


def inert(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a quote before any text that a spreadsheet would run as a formula."""
    return table.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
