"""The accuracy filter against `generate`, and its screening against asking everything."""

import time

import numpy as np
import pandas as pd
import torch

from benchmarks.peers import left_padded
from benchmarks.workload import BATCH, Workload, seconds, table
from ravel.dataset import DatasetSettings, build_dataset
from ravel.instance.quiz import Answerer, Quiz
from ravel.instance.select import select
from ravel.stages.params import DEFAULT, read_study
from ravel.text import fill

NEW_TOKENS = 8
"""Half of what the filter allows, and enough for most answers."""
GENERATED = 4 * BATCH
SETTINGS = read_study(DEFAULT).active.filter


def run(load: Workload) -> None:
    tables = build_dataset("city", DatasetSettings(), 0)
    templates = tables.templates.dropna(subset="attribute")
    entities = tables.entities["entity"].unique()[: SETTINGS.candidates].tolist()
    prompts = [fill(template, entity) for template in templates["template"] for entity in entities]
    theirs = _generate(load, pd.Series(prompts).sample(GENERATED, random_state=0).tolist()) / GENERATED

    quiz, start = Quiz(Answerer(load.model), tables), time.perf_counter()
    answers, selection = select(quiz, "city", SETTINGS, 0)
    stage = time.perf_counter() - start
    few, some = templates.sample(16, random_state=0), entities[:250]
    ours = seconds(lambda: Quiz(Answerer(load.model), tables).ask(few, some)) / (len(few) * len(some))
    times = {
        "a prompt": (1e3 * ours, 1e3 * theirs, "ms"),
        f"all {len(prompts):,} prompts": (stage, theirs * len(prompts), "s"),
    }
    cells = {
        title: {"RAVEL": f"{a:,.1f} {unit}", "generate": f"{b:,.1f} {unit}", "lead": f"{b / a:.1f}x"}
        for title, (a, b, unit) in times.items()
    }
    table("The filter, on cities", cells)

    everything = quiz.ask(templates[templates["attribute"].isin(selection.kept)], entities)
    kept = {"with screening": answers, "asking everything": _best(everything, selection.entities)}
    table("The instance's accuracy", {title: _accuracy(grid) for title, grid in kept.items()})


@torch.no_grad()
def _generate(load: Workload, prompts: list[str]) -> float:
    """The seconds that transformers takes, on prompts tokenized and sorted by length beforehand."""
    tokens = sorted(load.model.tokenizer.encode(prompts), key=len)
    parts = [left_padded(tokens[at : at + BATCH], load.model.device) for at in range(0, len(tokens), BATCH)]
    generate, options = load.model.network.module.generate, {"do_sample": False, "pad_token_id": 0}
    inputs = [{name: part[name] for name in ("input_ids", "attention_mask")} for part in parts]
    return seconds(lambda: [generate(**part, max_new_tokens=NEW_TOKENS, **options) for part in inputs])


def _best(grid: pd.DataFrame, entities: int) -> pd.DataFrame:
    """The answers on the best templates of each attribute and split, and then on the best entities."""
    right = grid.groupby(["attribute", "split", "template"], as_index=False)["correct"].sum()
    right = right.sort_values("correct", ascending=False)
    quota = np.where(right["split"] == "train", SETTINGS.train_templates, SETTINGS.held_out_templates)
    best = grid.merge(right[right.groupby(["attribute", "split"]).cumcount() < quota][["attribute", "template"]])
    return best[best["entity"].isin(best.groupby("entity")["correct"].mean().nlargest(entities).index)]


def _accuracy(grid: pd.DataFrame) -> dict[str, str]:
    accuracy = 100 * grid.groupby("attribute")["correct"].mean()
    return {name: f"{value:.1f}" for name, value in {**accuracy, "mean": accuracy.mean()}.items()}
