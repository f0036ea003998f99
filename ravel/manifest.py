"""A dataset or instance as a folder that says what it is and proves that it is whole."""

import hashlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml
from pydantic import BaseModel, ValidationError

from ravel.errors import RavelError
from ravel.files import atomic

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: Literal[1] = 1
    kind: Literal["dataset", "instance"]
    parameters: dict[str, Any]
    model: dict[str, Any] | None = None
    tokenizer: str | None = None
    licences: list[str]
    counts: dict[str, dict[str, int]] = {}
    """Rows by table and split."""
    checksums: dict[str, str] = {}
    """SHA-256 by file."""

    @classmethod
    def read(cls, folder: Path, *names: str) -> Self | None:
        """A folder's manifest, if it has one, once the named files are found to match it."""
        if not (path := folder / MANIFEST).exists():
            return None
        try:
            manifest = cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise RavelError(f"{path} is damaged, or of a format that only a later RAVEL reads") from None
        for name in names:
            if (file := folder / name).is_file() and _checksum(file.read_bytes()) != manifest.checksums.get(name):
                raise RavelError(f"{file} is cut short or changed, by its manifest; fetch or write the folder again")
        return manifest

    def write(self, folder: Path, tables: dict[str, pa.Table], texts: dict[str, str]) -> None:
        """Write each table whole, and by split for Hugging Face `datasets`. No file is replaced until all are ready."""
        files, configs, counts = {name: f"{text}\n".encode() for name, text in texts.items()}, [], {}
        for name, table in tables.items():
            parts = {str(split): table.filter(pc.field("split") == split) for split in table["split"].unique()}
            paths = {split: f"splits/{name}-{split}.parquet" for split in parts}
            files[f"{name}.parquet"] = _parquet(table)
            files |= {paths[split]: _parquet(part.replace_schema_metadata()) for split, part in parts.items()}
            configs.append({"config_name": name, "data_files": [{"split": s, "path": p} for s, p in paths.items()]})
            counts[name] = {split: len(part) for split, part in parts.items()}
        files[".huggingface.yaml"] = yaml.safe_dump({"configs": configs}).encode()
        checksums = {name: _checksum(content) for name, content in files.items()}
        filled = self.model_copy(update={"counts": counts, "checksums": checksums})
        with ExitStack() as stack:
            # The last to enter is renamed first, so an interruption leaves a manifest that the old files fail.
            for name, content in (files | {MANIFEST: f"{filled.model_dump_json(indent=2)}\n".encode()}).items():
                stack.enter_context(atomic(folder / name)).write_bytes(content)


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return sink.getvalue().to_pybytes()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
