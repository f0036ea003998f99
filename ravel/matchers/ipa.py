"""Pronunciations of American English in the International Phonetic Alphabet."""

from collections.abc import Iterable, Sequence
from functools import cache

import regex

from ravel.matchers.base import QUOTE, WORD_CHARACTER, Matcher, Reading, check_form
from ravel.matchers.lexicon import Lexicon, Notation

_SYLLABIC = "\u0329"
_IGNORED = "ˈˌ'ːˑ:.·ʰ\u0361\u035c\u032c\u032f"  # stress, length, syllable breaks, aspiration, ties, voicing, glides
_VARIANTS = {"ɹ": "r", "ɻ": "r", "ɫ": "l", "ɡ": "g", "ɾ": "t", "ʧ": "tʃ", "ʤ": "dʒ", "ʍ": "w"}
_VOWEL_VARIANTS = {"ɝ": "ər", "ɚ": "ər", "ɜ": "ə", "ʌ": "ə", "ɐ": "ə", "ɒ": "ɑ", "ɨ": "ɪ", "ᵻ": "ɪ"}
_FOLDED = str.maketrans({**_VARIANTS, **_VOWEL_VARIANTS, **dict.fromkeys(_IGNORED, "")})
_JOINER = r"[-'’:.·]"
_SYLLABIC_CONSONANT = regex.compile(rf"([lmnr]){_SYLLABIC}")
_SCHWA_AND_CONSONANT = regex.compile(r"ə([lmn])(?![aeiouæɑɔəɛɪʊ])")

_IPA = Notation(
    fold=lambda text: text.translate(_FOLDED),
    opening=regex.compile(rf"\s*{QUOTE}?[/\[]?"),
    joiner=regex.compile(_JOINER),
    end=regex.compile(rf"(?!{_JOINER}?{WORD_CHARACTER})"),
)


class IpaMatcher(Matcher):
    """One of the dataset's pronunciations, in any of the usual notations."""

    def __init__(self, values: Iterable[str], form: str | None) -> None:
        check_form(form, ())
        sounds = set(map(_sounds, values))
        syllabic = {_SCHWA_AND_CONSONANT.sub(rf"\1{_SYLLABIC}", value): value for value in sounds}
        self._lexicon = Lexicon(syllabic | {value: value for value in sounds}, _IPA)

    def read(self, text: str) -> Reading | None:
        return self._lexicon.read(text)

    def accepts(self, value: str, values: Sequence[str]) -> bool:
        return value in map(_sounds, values)

    def _is_open(self, text: str) -> bool:
        return self._lexicon.is_open(text)


@cache
def _sounds(transcription: str) -> str:
    """A transcription in the one notation that values are compared in."""
    return _SYLLABIC_CONSONANT.sub(r"ə\1", _IPA.fold(transcription).strip("/[] "))
