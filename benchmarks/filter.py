"""The accuracy filter against `generate`, and its screening against asking everything."""

import numpy as np
import pandas as pd
import torch

from benchmarks.peers import left_padded
from benchmarks.workload import BATCH, Workload, seconds, table
from ravel.dataset import DatasetSettings, build_dataset
from ravel.instance.quiz import Answerer, Quiz
from ravel.instance.select import select
from ravel.model.text import fill
from ravel.stages.params import DEFAULT, read_study

NEW_TOKENS = 8
"""Half of what the filter allows, and enough for most answers."""
GENERATED = 4 * BATCH


def run(load: Workload) -> None:
    settings, tables = read_study(DEFAULT).active.filter, build_dataset("city", DatasetSettings(), 0)
    templates, entities = tables.templates.dropna(subset="attribute"), tables.entities["entity"].unique()
    grid = templates.merge(pd.DataFrame({"entity": entities[: settings.candidates]}), how="cross")
    sample = grid.sample(GENERATED, random_state=0)
    prompts = sorted(load.model.tokenizer.encode(list(map(fill, sample["template"], sample["entity"]))), key=len)

    @torch.no_grad()
    def generate() -> None:
        for at in range(0, GENERATED, BATCH):
            inputs = left_padded(prompts[at : at + BATCH], load.model.device)
            inputs.pop("position_ids")
            load.model.network.module.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False, pad_token_id=0)

    theirs = seconds(generate) / GENERATED
    few, asked = templates.sample(16, random_state=0), grid["entity"].drop_duplicates().sample(250, random_state=0)
    ours = seconds(lambda: Quiz(Answerer(load.model), tables).ask(few, asked.tolist())) / (len(few) * len(asked))
    stage = seconds(lambda: select(Answerer(load.model), tables, "city", settings, 0))
    rows = {
        "a prompt": (1e3 * ours, 1e3 * theirs, "ms"),
        f"all {len(grid):,} prompts": (stage, theirs * len(grid), "s"),
    }
    cells = {
        title: {"RAVEL": f"{a:,.1f} {unit}", "generate": f"{b:,.1f} {unit}", "lead": f"{b / a:.1f}x"}
        for title, (a, b, unit) in rows.items()
    }
    table("The filter, on cities", cells)


def screening(load: Workload) -> None:
    """The default instance, against the best templates and then entities found by asking every prompt."""
    settings, tables = read_study(DEFAULT).active.filter, build_dataset("city", DatasetSettings(), 0)
    answers, selection = select(Answerer(load.model), tables, "city", settings, 0)
    templates = tables.templates[tables.templates["attribute"].isin(selection.kept)]
    grid = Quiz(Answerer(load.model), tables).ask(templates, tables.entities["entity"].unique()[: settings.candidates])
    right = grid.groupby(["attribute", "split", "template"], as_index=False)["correct"].sum()
    right = right.sort_values("correct", ascending=False)
    quota = np.where(right["split"] == "train", settings.train_templates, settings.held_out_templates)
    best = grid.merge(right[right.groupby(["attribute", "split"]).cumcount() < quota][["attribute", "template"]])
    best = best[best["entity"].isin(best.groupby("entity")["correct"].mean().nlargest(selection.entities).index)]
    rows = {}
    for title, kept in {"with screening": answers, "asking everything": best}.items():
        accuracy = 100 * kept.groupby("attribute")["correct"].mean()
        rows[title] = {name: f"{value:.1f}" for name, value in {**accuracy, "mean": accuracy.mean()}.items()}
    table("The instance's accuracy", rows)
