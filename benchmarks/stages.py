"""Start-up, and each stage of the default run as DVC starts it."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.workload import Workload, seconds, table
from ravel.methods.rlap import erase
from ravel.stages.params import DEFAULT, read_study


def small(_: Workload) -> None:
    command = [Path(sys.executable).with_name("ravel"), "--help"]
    start = min(seconds(partial(subprocess.run, command, check=True, capture_output=True)) for _ in range(5))
    labels = torch.arange(2400) % 100
    x = torch.randn(2400, 4096) + torch.randn(100, 4096)[labels]
    rlap = seconds(partial(erase, x, labels, 128, 200, 0.3))
    rows = {"`ravel --help`": start, "`rlap`: rank 128 of 4,096, 2,400 prompts, 100 values": rlap}
    table("Without a model", {title: {"seconds": f"{time:.2f}"} for title, time in rows.items()})


def run(_: Workload) -> None:
    with TemporaryDirectory() as folder:
        shutil.copy(DEFAULT, Path(folder, "params.yaml"))
        shutil.copytree("pipeline", Path(folder, "pipeline"))

        def time(stage: str) -> str:
            command = [sys.executable, "-m", *f"pipeline.{stage}".split()]
            return f"{seconds(partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)):.1f}"

        first = ["model", *(f"{stage} city" for stage in ("dataset", "filter", "pairs", "layer", "probes", "saes"))]
        rows = {stage.split()[0]: {"seconds": time(stage)} for stage in first}
        methods = {m: {s: time(f"{s} city {m}") for s in ("fit", "score")} for m in read_study(DEFAULT).methods}
        table("Stages", rows | {"report": {"seconds": time("report")}})
        table("Methods, in seconds", methods)
