"""A type's entities and templates."""

from pathlib import Path

from ravel.dataset import build_dataset, write_dataset
from ravel.stages.study import Study
from ravel.stages.work import working


def run(study: Study, name: str, source: str | Path) -> None:
    """`source` is a bundled type's name, or a folder. A folder of that name in `types/` comes before both."""
    own = Path("types", source)
    tables = build_dataset(own if own.is_dir() else source, study.dataset, study.seed)
    with working(study, ("dataset", name)) as work:
        write_dataset(tables, work.out)
    for note in tables.notes:
        print(f"note: {note}")
