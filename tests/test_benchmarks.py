"""The benchmarks' own logic, on tiny models. Nothing here asserts a time."""

import re

import pytest
import tiny

from benchmarks import engine, gpu
from benchmarks.workload import Workload


@pytest.fixture
def load(saved, tmp_path):
    pairs = tiny.make_pairs(64).assign(split="train")
    pairs.attrs["model"] = {}
    pairs.to_parquet(tmp_path / "pairs.parquet")
    return Workload(str(saved()[0]), "float32", 1, str(tmp_path), 64)


def test_the_count_of_operations_is_what_the_weights_imply(load):
    runner = load.model.runner()
    end = runner.tree.add([5])
    with engine._Counter() as counter:
        runner.predict([end])
    weights = [p for name, p in load.model.network.module.named_parameters() if p.dim() == 2 and "embed" not in name]
    assert counter.total == 2 * sum(weight.numel() for weight in weights)


def test_the_gpu_benchmark_runs_at_a_tiny_shape(load, capsys):
    gpu.run(load, {**tiny.SHAPE, "intermediate_size": 64, "initializer_range": 0.02}, "cpu")
    printed = capsys.readouterr().out
    assert float(re.search(r"differ by ([\d.]+)%", printed)[1]) < 3 and "| plain |" in printed
