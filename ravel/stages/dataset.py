"""A type's entities and templates."""

from pathlib import Path

from ravel.dataset import build_dataset, write_dataset
from ravel.stages.study import Study
from ravel.stages.work import working


def run(study: Study, name: str, own_types: Path) -> None:
    """A folder of that name in `own_types` comes before a bundled type."""
    tables = build_dataset(own_types / name if (own_types / name).is_dir() else name, study.dataset, study.seed)
    with working(study, ("dataset", name)) as work:
        write_dataset(tables, work.out)
    for note in tables.notes:
        print(f"note: {note}")
