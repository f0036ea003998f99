"""Fill the Category column of the bundled objects from WordNet 3.0 (Debian's `wordnet-base`).

The other columns are model-labelled and stay as they are. To add an object, add its row and run this script.
"""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ravel.errors import RavelError

WORDNET = Path("/usr/share/wordnet")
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


@dataclass(frozen=True)
class Nouns:
    """WordNet's noun hierarchy. A synset is named by its offset."""

    senses: dict[str, list[str]]
    parents: dict[str, list[str]]

    def ancestors(self, synset: str) -> set[str]:
        """The synset and all its hypernyms."""
        return {synset}.union(*(self.ancestors(parent) for parent in self.parents[synset]))


def records(name: str) -> list[list[str]]:
    """The fields of each line of a WordNet file, without the licence header and the glosses."""
    lines = (WORDNET / name).read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def read_nouns() -> Nouns:
    senses = {fields[0].replace("_", " "): fields[-int(fields[2]) :] for fields in records("index.noun")}
    parents = {
        fields[0]: [fields[i + 1] for i, field in enumerate(fields) if field in ("@", "@i")]
        for fields in records("data.noun")
    }
    return Nouns(senses, parents)


def category(name: str, nouns: Nouns) -> str:
    """The first living category that holds a sense of the name. WordNet's first sense is often a meat or a timber."""
    if name not in nouns.senses:
        raise RavelError(f"WordNet has no noun {name!r}: rename or remove it in {ENTITIES}")
    senses = [nouns.senses[name][SENSES[name] - 1]] if name in SENSES else nouns.senses[name]
    ancestors = {ancestor for sense in senses for ancestor in nouns.ancestors(sense)}
    return next((value for value, roots in ROOTS.items() if roots & ancestors), "non-living thing")


def main() -> None:
    nouns = read_nouns()
    table = pd.read_csv(ENTITIES, dtype=str, keep_default_na=False)
    table["Category"] = [category(name, nouns) for name in table["entity"]]
    table.to_csv(ENTITIES, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
