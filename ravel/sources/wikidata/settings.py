"""The parameters of a pull."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt


class WikidataSettings(BaseModel):
    """Where to pull from, how much and how fast."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    contact: str | None = None
    """Your e-mail address or web page, sent in the User-Agent as Wikimedia requires. A pull needs it."""
    snapshot: str = "first"
    """A label for the cached replies. The same question is asked again only under a new label."""
    endpoints: list[str] = Field(
        default=["https://query.wikidata.org/sparql", "https://query-next.wikidata.org/sparql"], min_length=1
    )
    """SPARQL endpoints. The next is used once one stops answering."""
    wikipedia_api: str = "https://en.wikipedia.org/w/api.php"
    cache: Path = Path(".cache/wikimedia")
    max_entities: PositiveInt = 5000
    """How many entities to keep, best known first."""
    sentence_entities: int = Field(default=1000, ge=0)
    """For how many of them, best known first, Wikipedia sentences are sought."""
    sentences_per_entity: PositiveInt = 2
    batch_size: PositiveInt = 200
    """Items in one attribute query. A batch that times out is halved."""
    requests_per_minute: PositiveFloat = 120
    """The most requests sent to each of the two services."""
    timeout: PositiveFloat = 70
    """Seconds to wait for a reply. The query service itself gives up after 60."""
    attempts: PositiveInt = 5
    """How often a request is tried."""
    backoff: float = Field(default=2, ge=0)
    """Seconds before the second attempt, doubled for each later one. A longer `Retry-After` wins."""
