"""A method's fits and scorings, as jobs."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from ravel.engine.featurizer import Featurizer
from ravel.files import write_text
from ravel.methods.common.store import save_featurizer
from ravel.methods.pretrained import choose_features, load_sae
from ravel.methods.registry import UNTRAINED, Method, fit, grid
from ravel.scores.outcomes import evaluate
from ravel.scores.results import Results
from ravel.scores.sweep import choose, trial
from ravel.stages.bench import Bench
from ravel.stages.work import Job, Work

_load_once = lru_cache(1)(load_sae)


@dataclass(frozen=True)
class Fit:
    method: str
    """A method's name or import path, or with `pretrained` an autoencoder's place."""
    layer: int
    target: str
    seed: int
    setting: str
    """As JSON."""
    pretrained: bool = False

    def featurizer(self, bench: Bench) -> Featurizer:
        method: str | Method = self.method
        if self.pretrained:
            method = partial(choose_features, _load_once(self.method).to(bench.model.device))
        return fit(method, bench.on("train", self.layer), self.target, seed=self.seed, **json.loads(self.setting))

    def job(self, rivals: bool, saves: bool, scores: bool, bench: Bench, out: Path) -> None:
        featurizer = self.featurizer(bench)
        row = trial(featurizer, self.target, json.loads(self.setting), bench.on("dev", self.layer) if rivals else None)
        write_text(out / "trial.json", json.dumps(row))
        if saves:
            save_featurizer(featurizer, out, bench.model, self.layer)
        if scores:
            score(featurizer, self.layer, [(self.target, self.seed)], bench, out)


def score(featurizer: Featurizer, layer: int, uses: list[tuple[str, int]], bench: Bench, out: Path) -> None:
    evaluate(featurizer, uses, bench.on("test", layer), bench.on("ablation", layer)).write(out)


def label(target: str, seed: int) -> str:
    """The name of a featurizer's folder. An attribute's name can hold any character."""
    return f"{quote(target, safe=' ')}-{seed}"


def sweep(
    work: Work, bench: Bench, method: str, settings: dict[str, Any], layer: int, saves: bool, pretrained: bool = False
) -> tuple[dict[tuple[str, int], Path], pd.DataFrame]:
    """The folders of the chosen fits by target and seed, and the trials. The first seed chooses; the others repeat.

    A folder holds the featurizer if `saves`. Otherwise it needs no file format: the folder holds its test results, and
    a chosen setting is fitted again for them, so that no other is run on test.
    """
    seeds, tried = work.study.seeds, [json.dumps(setting) for setting in grid(settings)]
    rivals = len(tried) > 1

    def run(fits: Iterator[Fit], first: bool) -> dict[Fit, Path]:
        flags = first and rivals, saves, not saves and not (first and rivals)
        jobs: dict[Fit, Job] = {one: partial(one.job, *flags) for one in fits}
        return work.run(bench, jobs, f"{'Fitting' if first else 'Repeating'} {method}")

    done = run((Fit(method, layer, t, seeds[0], s, pretrained) for t in bench.targets for s in tried), first=True)
    trials = choose(method, [json.loads((folder / "trial.json").read_bytes()) for folder in done.values()])
    best = trials[trials["chosen"]]
    fits = [Fit(method, layer, r.target, seed, r.setting, pretrained) for r in best.itertuples() for seed in seeds]
    done |= run((one for one in fits if one not in done or (rivals and not saves)), first=False)
    return {(one.target, one.seed): done[one] for one in fits}, trials


def controls(work: Work, bench: Bench, method: str, trials: pd.DataFrame, layer: int) -> pd.DataFrame:
    """The test outcomes of the chosen settings when they are fitted under each control, if the profile asks for any."""
    if not work.study.active.controls or method in UNTRAINED:
        return pd.DataFrame()
    seed, parts = work.study.seed, []
    fits = [Fit(method, layer, row.target, seed, row.setting) for row in trials[trials["chosen"]].itertuples()]
    jobs: dict[Fit, Job] = {one: partial(one.job, False, False, True) for one in fits}
    for name, control in bench.controls(seed):
        folders = work.run(control, jobs, f"Fitting {method} on {name}").values()
        parts += [Results.read(folder).outcomes.assign(control=name) for folder in folders]
    return pd.concat(parts)


def keep_featurizers(folders: dict[tuple[str, int], Path], out: Path) -> None:
    for key, folder in folders.items():
        shutil.copytree(folder, out / label(*key), ignore=shutil.ignore_patterns("trial.json"))


def keep_results(folders: dict[Any, Path], out: Path, **tables: pd.DataFrame) -> None:
    Results.joined([Results.read(folder) for folder in folders.values()], **tables).write(out)
