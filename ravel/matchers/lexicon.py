"""Finding the longest known spelling at the start of a text."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import regex

from ravel.matchers.base import WORD_CHARACTER, Reading, can_grow_into

_WORD_CHARACTER = regex.compile(WORD_CHARACTER)


@dataclass(frozen=True)
class Notation:
    """How one kind of answer is written."""

    fold: Callable[[str], str]
    """Removes the differences that do not count, one character at a time."""
    opening: regex.Pattern[str]
    """What may precede an answer. It matches every text, and a spelling may start where any of its groups ends."""
    joiner: regex.Pattern[str]
    """A mark that leaves it open whether the answer has ended."""
    end: regex.Pattern[str]
    """Matches where an answer may end."""


class Lexicon:
    """Spellings and their values. A spelling is given folded, or else matches only as written."""

    def __init__(self, values: Mapping[str, str], notation: Notation) -> None:
        self._values = values
        self._notation = notation
        self._sorted = sorted(map(notation.fold, values))

    def read(self, text: str) -> Reading | None:
        """The longest spelling that the text begins with, as whole words."""
        best = None
        for start, end, folded in self._beginnings(text):
            value = self._values.get(text[start:end]) or self._values.get(folded)
            if value and (best is None or end > len(best.span)) and self._ends_at(text, end):
                best = Reading(text[:end], value)
        return best

    def is_open(self, text: str) -> bool:
        """Whether the text could still grow into a spelling, or run on from one."""
        return can_grow_into(self._notation.opening, text) or any(
            end == len(text) or self._notation.joiner.fullmatch(text, end) for _, end, _ in self._beginnings(text)
        )

    def _beginnings(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Every stretch after the opening that begins some spelling: its start, its end and its folded text."""
        opening = self._notation.opening.match(text)
        assert opening is not None
        for start in sorted({end for _, end in opening.regs if end >= 0}):
            for end in range(start + 1, len(text) + 1):
                folded = self._notation.fold(text[start:end])
                index = bisect_left(self._sorted, folded)
                if index == len(self._sorted) or not self._sorted[index].startswith(folded):
                    break
                yield start, end, folded

    def _ends_at(self, text: str, end: int) -> bool:
        last = text[end - 1]
        is_ignored_punctuation = not self._notation.fold(last) and not _WORD_CHARACTER.match(last)
        return not is_ignored_punctuation and self._notation.end.match(text, end) is not None
