from collections.abc import Callable
from typing import Annotated

import typer

from benchmarks import engine, filter, gpu, scale, stages
from benchmarks.workload import Workload

PARTS: dict[str, Callable[[Workload], None]] = {
    "engine": engine.run,
    "filter": filter.run,
    "scale": scale.run,
    "small": stages.small,
    "stages": stages.run,
    "gpu": gpu.run,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(PARTS)}. Default: all.")] = None,
    model: str = "HuggingFaceTB/SmolLM2-135M",
    dtype: str = "auto",
    layer: int = 14,
    instance: str = "ready/city",
    pairs: int = 1536,
) -> None:
    """Print the benchmarks' tables as Markdown."""
    if unknown := set(parts or []) - set(PARTS):
        raise typer.BadParameter(f"there is no part {min(unknown)}")
    for part in parts or PARTS:
        PARTS[part](Workload(model, dtype, layer, instance, pairs))


if __name__ == "__main__":
    typer.run(main)
