"""What every matcher offers, and the pieces of grammar that they share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from ravel.errors import RavelError
from ravel.text import HALF_CHARACTER

WORD_CHARACTER = rf"[\p{{L}}\p{{N}}\p{{M}}{HALF_CHARACTER}]"
QUOTE = r"""["'`“‘„«]"""
JOINER = r"(?:[-‐‑_'’]|(?<=[0-9])[.,:])"
"""A mark after which only the next character tells whether the word has ended."""
WORD_END = rf"(?![-‐‑_'’]?{WORD_CHARACTER}|(?<=[0-9])[.,:][0-9])"


class Reading(NamedTuple):
    """The answer that a text begins with."""

    span: str
    """The prefix of the text, exactly as written."""
    value: str
    """What it means, however it is spelled."""


class Matcher(ABC):
    """Reads a model's continuation as a value of one attribute, and judges that value."""

    @abstractmethod
    def read(self, text: str) -> Reading | None:
        """The longest answer that a finished text begins with."""

    @abstractmethod
    def accepts(self, value: str, values: Sequence[str]) -> bool:
        """Whether a reading's value is right for an entity with these accepted values."""

    def is_open(self, text: str) -> bool:
        """Whether more text could change the reading."""
        return text.endswith(HALF_CHARACTER) or self._is_open(text)

    @abstractmethod
    def _is_open(self, text: str) -> bool:
        """`is_open` for a text that ends in a whole character."""


def can_grow_into(pattern: regex.Pattern[str], text: str, start: int = 0) -> bool:
    """Whether the rest of the text is a match of the pattern, or the beginning of one."""
    return pattern.fullmatch(text, start, partial=True) is not None


def check_form(form: str | None, known: Collection[str]) -> None:
    """Refuse an answer form that the attribute does not have."""
    if form is not None and form not in known:
        raise RavelError(f"unknown answer form {form!r}; the attribute's forms are: {', '.join(known) or 'none'}")
