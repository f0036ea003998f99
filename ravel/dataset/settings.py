"""Where a dataset comes from."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ravel.sources.wikidata.settings import WikidataSettings


class DatasetSettings(BaseModel):
    """The source of the entities and templates."""

    model_config = ConfigDict(extra="forbid")

    source: Literal["bundled", "wikidata", "published"] = "bundled"
    archive: Path | None = None
    """A copy of the authors' `data.tgz` for the `published` source, which downloads it otherwise."""
    wikidata: WikidataSettings = WikidataSettings()
