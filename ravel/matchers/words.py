"""Answers that are one of a list of names."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import regex

from ravel.matchers.base import JOINER, QUOTE, WORD_END, Matcher, Reading, check_form
from ravel.matchers.lexicon import Lexicon, Notation
from ravel.sources.tables import AttributeSpec

_OR = "|"
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_PLAIN = str.maketrans("øłđħı’‘ʼʻ‐", "oldhi''''-") | _ACCENTS
_ARTICLE = r"(?i:the|an?) +"
_LEADING_ARTICLE = regex.compile(rf"^{_ARTICLE}")
_INNER_HYPHEN = regex.compile(r"(?<=\p{L})-(?=\p{L})")


def fold(text: str) -> str:
    """The text without case and accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)


WORDS = Notation(
    fold=fold,
    opening=regex.compile(rf"(\s*)({QUOTE}?)(?:({_ARTICLE}){QUOTE}?)?"),
    joiner=regex.compile(JOINER),
    end=regex.compile(WORD_END),
)


class WordsMatcher(Matcher):
    """Whole words from the start. A spelling of several values reads as all of them, joined by `|`."""

    def __init__(self, spec: AttributeSpec, values: Iterable[str], form: str | None) -> None:
        check_form(form, spec.forms)
        meanings = _meanings(_spellings(spec, values, form))
        self._lexicon = Lexicon({key: _OR.join(sorted(meant)) for key, meant in meanings.items()}, WORDS)

    def read(self, text: str) -> Reading | None:
        return self._lexicon.read(text)

    def accepts(self, value: str, values: Sequence[str]) -> bool:
        return value in values or (_OR in value and any(meant in values for meant in value.split(_OR)))

    def _is_open(self, text: str) -> bool:
        return self._lexicon.is_open(text)


def _spellings(spec: AttributeSpec, values: Iterable[str], form: str | None) -> Iterator[tuple[str, str]]:
    """Each spelling that a template of this form accepts, with its value."""
    respelled = {} if form is None else spec.forms[form]
    yield from ((value, value) for value in set(values) if value not in respelled)
    for table in [spec.aliases, *(spec.forms.values() if form is None else [respelled])]:
        yield from ((spelling, value) for value, spellings in table.items() for spelling in spellings)


def _meanings(spellings: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """The values of each key of the lexicon."""
    listed: dict[str, set[str]] = defaultdict(set)
    for spelling, value in spellings:
        is_initials = len(spelling) <= 3 and spelling.isalpha() and spelling.isupper()
        if key := spelling if is_initials else " ".join(fold(spelling).split()):
            listed[key].add(value)
    implied: dict[str, set[str]] = defaultdict(set)
    for key, meant in listed.items():
        meant.update(listed.get(fold(key), ()))
        if " " in key or "-" in key:
            for variant in (key, _LEADING_ARTICLE.sub("", key)):
                implied[variant] |= meant
                implied[_INNER_HYPHEN.sub(" ", variant)] |= meant
    return implied | listed
