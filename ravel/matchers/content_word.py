"""Free answers, which are compared by their first content word."""

from collections.abc import Sequence

import regex

from ravel.matchers.base import JOINER, QUOTE, WORD_CHARACTER, Matcher, Reading, can_grow_into, check_form

_FUNCTION_WORDS = regex.compile(
    "a|an|the|this|that|these|those|some|any|all|its|their|your|one's"
    "|to|of|in|on|at|by|for|from|with|as|into|about|and|or|also"
    "|be|is|are|was|were|been|being|will|would|can|must|should|able|responsible"
    "|it|they|you|we|one|someone|somebody|something|who|which|when"
)
_NEXT_WORD = rf"[\p{{Zs}}\t]*{QUOTE}?(?P<word>\p{{L}}(?:[-‐‑_'’]?{WORD_CHARACTER})*)"
_WORD = regex.compile(_NEXT_WORD)
_UNDECIDED = regex.compile(_NEXT_WORD + JOINER)


class ContentWordMatcher(Matcher):
    """The first word on the line that is no function word, in lower case."""

    def __init__(self, form: str | None) -> None:
        check_form(form, ())

    def read(self, text: str) -> Reading | None:
        match = _WORD.match(text, _after_function_words(text))
        return None if match is None else Reading(text[: match.end()], _value(match))

    def accepts(self, value: str, values: Sequence[str]) -> bool:
        return value in values

    def _is_open(self, text: str) -> bool:
        start = 0
        while not can_grow_into(_UNDECIDED, text, start):
            match = _function_word(text, start)
            if match is None:
                return False
            start = match.end()
        return True


def _after_function_words(text: str) -> int:
    start = 0
    while match := _function_word(text, start):
        start = match.end()
    return start


def _function_word(text: str, start: int) -> regex.Match[str] | None:
    match = _WORD.match(text, start)
    return match if match and _FUNCTION_WORDS.fullmatch(_value(match)) else None


def _value(match: regex.Match[str]) -> str:
    return match["word"].lower().replace("’", "'")
