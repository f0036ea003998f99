"""The RAVEL authors' archive: fetched at a pinned commit, checked, and read in memory."""

import hashlib
import io
import json
import tarfile
from pathlib import Path
from typing import Annotated

import requests
from pydantic import AfterValidator, BaseModel

from ravel.errors import RavelError
from ravel.files import atomic

URL = "https://raw.githubusercontent.com/explanare/ravel/e421fc9e132b3613b1d0020f856d539217fb30ca/data.tgz"
SHA256 = "b148f0ded1979cb0e17e301cfda41cb120517a109d3c758cc768e376946d96bc"
CACHE = Path(".cache/published/data.tgz")
TIMEOUT_SECONDS = 60
TYPE_NAMES = {"nobel": "nobel_prize_winner", "object": "physical_object"}


Split = Annotated[str, AfterValidator(lambda name: "dev" if name == "val" else name)]


class Sentence(BaseModel):
    split: Split
    entity: str | None


class Release(BaseModel):
    """One type's five files, as the authors wrote them but for `val`, which is called `dev`."""

    entity_attributes: dict[str, dict[str, str]]
    entity_to_split: dict[str, Split]
    attribute_to_prompts: dict[str, list[str]]
    prompt_to_split: dict[str, Split]
    entity_prompts: dict[str, Sentence]


def read_release(type: str, archive: Path | None) -> Release:
    """Read one type from the given copy of the archive, or else from a download."""
    path = archive or _download()
    if not path.is_file():
        raise RavelError(f"the archive {path} is not a file")
    content = path.read_bytes()
    _verify(content, str(path))
    name = TYPE_NAMES.get(type, type)
    files = {}
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        for part in Release.model_fields:
            prefix = "wikipedia" if part == "entity_prompts" else "ravel"
            member = tar.extractfile(f"data/{prefix}_{name}_{part}.json")
            assert member is not None
            files[part] = json.load(member)
    return Release(**files)


def _download() -> Path:
    if not CACHE.exists():
        try:
            reply = requests.get(URL, timeout=TIMEOUT_SECONDS)
            reply.raise_for_status()
        except requests.RequestException as error:
            cause = f"status {error.response.status_code}" if error.response is not None else type(error).__name__
            raise RavelError(f"could not download {URL} ({cause}); try again, or give a copy as the archive") from error
        _verify(reply.content, URL)
        with atomic(CACHE) as partial:
            partial.write_bytes(reply.content)
    return CACHE


def _verify(content: bytes, place: str) -> None:
    if (found := hashlib.sha256(content).hexdigest()) != SHA256:
        raise RavelError(f"{place} is cut short or not the published archive: its sha256 is {found}, not {SHA256}")
