"""Fetch one version of an instance from a DVC repository."""

import re
from pathlib import Path

from ravel.errors import RavelError
from ravel.manifest import MANIFEST

FILES = (MANIFEST, "selection.json", "pairs.parquet")


def download(repo: str, entity_type: str, rev: str | None, folder: Path) -> None:
    """Only files of fixed names are read, so a repository decides nothing about where they are written."""
    try:
        from dvc.api import DVCFileSystem
    except ImportError:
        raise RavelError("downloading needs DVC; install it with pip install 'ravel-bench[pipeline]'") from None
    shown = re.sub(r"(?<=//)[^/]*@|\?.*", "", repo)  # a URL can hold a token
    try:
        files = DVCFileSystem(repo, rev=rev)
        contents = {name: files.read_bytes(f"/data/instance/{entity_type}/{name}") for name in FILES}
    except Exception as error:  # DVC passes on the errors of git and of each kind of storage
        raise RavelError(
            f"cannot get the {entity_type} instance from {shown} at {rev or 'its newest version'} "
            f"({type(error).__name__}); check the repository, the tag, the type, and that `dvc push` was run"
        ) from None
    folder.mkdir()
    for name, content in contents.items():
        (folder / name).write_bytes(content)
