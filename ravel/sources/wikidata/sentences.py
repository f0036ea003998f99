"""Entity templates made of Wikipedia's sentences."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ravel.progress import track
from ravel.sources.wikidata.wikipedia import Page, Wikipedia

WORDS = range(5, 31)
ABBREVIATIONS = ["[A-Z]", "St", "Mt", "Dr", "Mr", "Ms", "Mrs", "Jr", "Sr", "Prof", "Gen", "No", "vs", r"\.[a-z]"]
BOUNDARY = re.compile("".join(rf"(?<!\b{short}\.)" for short in ABBREVIATIONS) + r"(?<=[.!?]) +(?=[^a-z\d])|\n")
MARKUP = re.compile(r"%s|[{}\[\]<>|=\\]|\(\s*[,;)]")
OPENERS = (
    "About After Although As At Because Before By For From However If In Like Near On Since The To When While With"
)
STEM_LETTERS = 4
"""A spelling at least this long also gives itself away as the start of a word: Europe in European."""


class Subject(NamedTuple):
    """An entity that sentences are sought for."""

    name: str
    title: str
    """Of its own article; empty if it has none."""
    secrets: list[str]
    """What a sentence about it must not say."""


def find_sentences(wikipedia: Wikipedia, subjects: list[Subject], phrase: str, count: int) -> list[dict[str, str]]:
    """Up to `count` rows of the templates table for each subject. No template occurs twice."""
    intros = wikipedia.pages((subject.title for subject in subjects if subject.title), intro=True)
    rows: dict[str, dict[str, str]] = {}
    for subject in track(subjects, "Reading Wikipedia"):
        goal = len(rows) + count
        for page in _pages(wikipedia, intros.get(subject.title), phrase.replace("%s", subject.name)):
            source = {"page": page.title, "revision": str(page.revision), "date": page.date}
            for template in templates(page.text, subject.name, subject.secrets):
                if phrase in template and len(rows) < goal:
                    rows.setdefault(template, {"template": template, "entity": subject.name, **source})
            if len(rows) == goal:
                break
    return list(rows.values())


def templates(text: str, entity: str, secrets: Iterable[str]) -> Iterator[str]:
    """The text's sentences that mention the entity and tell none of the secrets, with `%s` in its place."""
    telling = re.compile("|".join(_pattern(_plain(secret)) for secret in secrets if secret) or "(?!)")
    for sentence in (" ".join(part.split()) for part in BOUNDARY.split(text) if entity in part):
        before, _, after = sentence.partition(entity)
        if _is_prose(sentence) and _stands_alone(before, entity, after):
            rest = _plain(f"{before}\0{after}")
            if _plain(entity) not in rest and not telling.search(rest):
                yield f"{before}%s{after}"


def _pages(wikipedia: Wikipedia, intro: Page | None, phrase: str) -> Iterator[Page]:
    """From the cheapest to the dearest; each is fetched only if the ones before it were not enough."""
    if intro:
        yield intro
        yield from wikipedia.pages([intro.title], intro=False).values()
    for title in wikipedia.search(phrase):
        yield from wikipedia.pages([title], intro=False).values()


def _is_prose(sentence: str) -> bool:
    closed = sentence.count("(") == sentence.count(")") and sentence.count('"') % 2 == 0
    whole = sentence[0].isupper() and sentence[-1] in ".!?"
    return closed and whole and len(sentence.split()) in WORDS and not MARKUP.search(sentence)


def _stands_alone(before: str, entity: str, after: str) -> bool:
    """Whether this is a whole word, not the first, and no part of a longer name such as New York or York Minster."""
    if not (before.endswith(" ") and re.match(r"[ ,;:!?)]|\.(?!\w)|['’]s\b", after)):
        return False
    previous = before.split()[-1]
    joins_previous = previous[0].isupper() and previous[-1] not in ",;:" and previous not in OPENERS.split()
    joins_next = after[0] == " " and after[1].isupper()
    return not (entity[0].isupper() and (joins_previous or joins_next))


def _pattern(secret: str) -> str:
    """A number is given away with or without its sign."""
    if re.fullmatch(r"-?\d+", secret):
        return rf"(?<!\d){secret.lstrip('-')}(?!\d)"
    start = r"(?<!\w)" if secret[0].isalnum() else ""
    end = r"(?!\w)" if secret[-1].isalnum() and len(secret) < STEM_LETTERS else ""
    return start + re.escape(secret) + end


def _plain(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
