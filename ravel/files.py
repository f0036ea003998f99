"""Files that are whole or absent, and a clear error where one is neither."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ravel.errors import RavelError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a temporary name beside `path` to write to, and rename it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_parquet(path: Path) -> pd.DataFrame:
    """Read a table that an earlier step wrote."""
    if not path.is_file():
        raise RavelError(f"{path} does not exist; run the step that writes it first")
    try:
        return pd.read_parquet(path)
    except (pa.ArrowException, OSError) as error:
        raise RavelError(f"{path} is cut short or not a Parquet file; run the step that writes it again") from error


def write_parquet(path: Path, table: pd.DataFrame) -> None:
    with atomic(path) as partial:
        table.to_parquet(partial, index=False)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text + "\n", "utf-8")


def digest(*paths: Path) -> str:
    """Of the content of files, and of all files in folders. A path that does not exist adds nothing."""
    total = hashlib.sha256()
    for path in paths:
        for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()
