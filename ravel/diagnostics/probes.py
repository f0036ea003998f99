"""Linear probes at the entity's last token, by layer, with the control task of Hewitt and Liang (2019)."""

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import Ridge
from torch import Tensor

from ravel.errors import RavelError
from ravel.instance.store import entity_values
from ravel.model.greedy import batches
from ravel.model.load import Model
from ravel.progress import track

PROMPTS = {"train": 6, "entity_dev": 4, "entity_test": 4, "context_test": 4}
"""Prompts per entity, by split."""
PENALTIES = (0.03, 0.3, 3.0)
"""Ridge penalties, per training prompt, on standardized activations. Unseen dev entities choose one."""


def probe(model: Model, pairs: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Per attribute and layer, in percent: `accuracy` and `majority` on unseen entities, and `selectivity`.

    The control task deals the same labels out to the train entities at random. Selectivity is the probe's lead over
    it, on those entities in unseen templates.
    """
    if missing := set(PROMPTS) - set(pairs.get("split", [])):
        raise RavelError(f"probes need the split {min(missing)}; give them an instance's whole table of pairs")
    model.card.check_instance(pairs.attrs)
    prompts, rng = _prompts(pairs, seed), np.random.default_rng(seed)
    states, rows = _states(model, prompts), []
    for attribute, asked in pairs.groupby("attribute", sort=False):
        values = entity_values(asked)
        seen = values[values.index.isin(prompts["entity"][prompts["split"] == "train"])]
        control = pd.Series(rng.permutation(seen.to_numpy()), seen.index)
        known = prompts["entity"].isin(seen.index).where(prompts["split"] == "context_test", True)
        known = (known & prompts["entity"].isin(values.index)).to_numpy(bool)
        tasks = prompts[known].assign(true=prompts["entity"].map(values), control=prompts["entity"].map(control))
        for layer in track(range(len(states)), f"Probing {attribute}"):
            rows.append({"attribute": attribute, "layer": layer, **_fit(states[layer].float().numpy()[known], tasks)})
    return pd.DataFrame(rows)


def _prompts(pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    columns = ["split", "entity", "template"]
    sides = [pairs[["split", f"{s}_entity", f"{s}_template"]].set_axis(columns, axis=1) for s in ("base", "source")]
    prompts = pd.concat(sides).drop_duplicates().sample(frac=1, random_state=seed).reset_index(drop=True)
    return prompts[prompts.groupby(["split", "entity"]).cumcount() < prompts["split"].map(PROMPTS)]


def _states(model: Model, prompts: pd.DataFrame) -> list[Tensor]:
    """Per layer, a row for each prompt, from one pass."""
    layers = range(model.card.depth)
    runner, located = model.runner(layers[-1]), model.tokenizer.locate(prompts["template"], prompts["entity"])
    nodes, back = np.unique(runner.tree.add_all([p.tokens[: p.site + 1] for p in located]), return_inverse=True)
    passes = []
    for part in batches(runner.tree["depth"][nodes] + 1, runner.room):
        passes += runner.recovering(
            lambda: [[hidden.cpu() for hidden in found] for _, found in runner.outputs(nodes[part], layers)]  # noqa: B023
        )
    return [torch.cat(parts)[back] for parts in zip(*passes, strict=True)]


def _fit(x: np.ndarray, tasks: pd.DataFrame) -> dict[str, float]:
    """Least squares on one-hot labels. Both tasks are columns of one regression, so their probes are the same."""
    split = tasks["split"].to_numpy()
    train = split == "train"
    x = (x - x[train].mean(0)) / (x[train].std(0) + 1e-6)
    true, control = (pd.get_dummies(tasks[task][train], dtype=np.float32) for task in ("true", "control"))

    def accuracies(penalty: float) -> pd.DataFrame:
        outputs = Ridge(penalty * train.sum()).fit(x[train], np.hstack([true, control])).predict(x[~train])
        halves = np.split(outputs, [true.shape[1]], axis=1)
        said = {"true": true.columns[halves[0].argmax(1)], "control": control.columns[halves[1].argmax(1)]}
        right = {task: tasks[task][~train].to_numpy() == labels.to_numpy() for task, labels in said.items()}
        return 100 * pd.DataFrame(right).groupby(split[~train]).mean().reindex(list(PROMPTS))

    best = max(map(accuracies, PENALTIES), key=lambda found: found["true"]["entity_dev"])
    return {
        "accuracy": best["true"]["entity_test"],
        "majority": 100 * (tasks["true"][split == "entity_test"] == true.sum().idxmax()).mean(),
        "selectivity": best["true"]["context_test"] - best["control"]["context_test"],
    }
