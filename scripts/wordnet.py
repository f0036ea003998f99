"""WordNet 3.0, from Debian's `wordnet-base`."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path("/usr/share/wordnet")
PARTS = ("noun", "verb", "adj", "adv")


class Synset(NamedTuple):
    topic: str
    """The number of its lexicographer file."""
    words: list[str]
    """In lower case."""
    parents: list[str]
    is_instance: bool
    gloss: str


def senses(part: str) -> dict[str, list[str]]:
    """The offsets of each word's synsets, commonest first."""
    rows = map(str.split, _lines(f"index.{part}"))
    return {fields[0].replace("_", " "): fields[-int(fields[2]) :] for fields in rows}


def synsets(part: str) -> dict[str, Synset]:
    """By offset."""
    found = {}
    for line in _lines(f"data.{part}"):
        head, _, gloss = line.partition("| ")
        fields = head.lower().split()
        words = [word.replace("_", " ") for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        parents = [fields[i + 1] for i, field in enumerate(fields) if field in ("@", "@i")]
        found[fields[0]] = Synset(fields[1], words, parents, "@i" in fields, gloss)
    return found


def _lines(name: str) -> list[str]:
    """Without the licence, whose lines are indented."""
    return [line for line in (FOLDER / name).read_text(encoding="utf-8").splitlines() if not line.startswith(" ")]
