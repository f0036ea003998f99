"""Fill the Category column of the bundled objects from WordNet 3.0 (Debian's `wordnet-base`).

The other columns are model-labelled and stay as they are. To add an object, add its row and run this script.
"""

from pathlib import Path

import pandas as pd
import wordnet

from ravel.errors import RavelError

NOUNS, SYNSETS = wordnet.senses("noun"), wordnet.synsets("noun")
ENTITIES = Path(__file__).parents[1] / "ravel/sources/types/object/entities.csv"

# The synsets under which each living category lies, in order of precedence.
ROOTS = {
    "animal": {"00015388"},
    "plant": {"00017222", "13086908", "07705711"},  # plant, plant part, produce
}
# Names with a rare living sense that would win otherwise, and the number of the sense that is meant.
SENSES = {
    "broom": 1,
    "cheese": 1,
    "chestnut": 3,
    "dam": 1,
    "iceberg": 1,
    "needle": 3,
    "snowflake": 1,
    "sponge": 1,
    "veil": 1,
}


def ancestors(offset: str) -> set[str]:
    """The synset and all its hypernyms."""
    return {offset}.union(*map(ancestors, SYNSETS[offset].parents))


def category(name: str) -> str:
    """The first living category that holds a sense of the name. WordNet's first sense is often a meat or a timber."""
    if name not in NOUNS:
        raise RavelError(f"WordNet has no noun {name!r}: rename or remove it in {ENTITIES}")
    senses = [NOUNS[name][SENSES[name] - 1]] if name in SENSES else NOUNS[name]
    above = set().union(*map(ancestors, senses))
    return next((value for value, roots in ROOTS.items() if roots & above), "non-living thing")


def main() -> None:
    table = pd.read_csv(ENTITIES, dtype=str, keep_default_na=False)
    table["Category"] = table["entity"].map(category)
    table.to_csv(ENTITIES, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
