"""Latitudes and longitudes."""

from collections.abc import Iterable, Sequence
from typing import Literal

import regex

from ravel.errors import RavelError
from ravel.matchers.base import JOINER, QUOTE, WORD_CHARACTER, WORD_END, Matcher, Reading, can_grow_into, check_form

TOLERANCE = 2
_AXES = {"latitude": (90, "n", "s"), "longitude": (180, "e", "w")}

_WHOLE = rf"\s*{QUOTE}?(?P<sign>[-+−–])?(?P<degrees>[0-9]{{1,3}})"
_FRACTION = r"(?:[.,][0-9]+)?"
_UNIT = r"(?: ?(?:[°º˚]|(?i:deg(?:rees?|\.)?),?))?"
_SUBUNIT = r"""(?: ?(?:''|[′″'’"”]|(?i:min(?:utes?)?|sec(?:onds?)?),?))?"""
_MINUTES_OR_SECONDS = rf"(?:(?:[ :]|(?<![0-9]))[0-9]{{1,2}}{_FRACTION}{_SUBUNIT})"
_HEMISPHERE = r"(?i:(?: latitude| longitude)? ?(?P<hemisphere>north|south|east|west|[nsew]))"
_FULL = rf"{_WHOLE}{_FRACTION}{_UNIT}{_MINUTES_OR_SECONDS}{{0,2}}{_HEMISPHERE}"

_SIGNED = regex.compile(rf"{_WHOLE}(?!{WORD_CHARACTER})")
_WITH_HEMISPHERE = regex.compile(_FULL + WORD_END)
_UNDECIDED = regex.compile(_FULL + JOINER)
_VALUE = regex.compile(r"[-+]?[0-9]+(?:\.[0-9]*)?")


class DegreesMatcher(Matcher):
    """Whole degrees, near enough and in the right hemisphere. `-0` is just south or west of zero."""

    def __init__(self, axis: Literal["latitude", "longitude"], values: Iterable[str], form: str | None) -> None:
        check_form(form, ("signed", "hemisphere"))
        self._limit, self._positive, self._negative = _AXES[axis]
        self._form = form
        for value in set(values):
            if not _VALUE.fullmatch(value) or abs(float(value)) > self._limit:
                raise RavelError(f"{value!r} is no {axis}: give signed degrees from -{self._limit} to {self._limit}")

    def read(self, text: str) -> Reading | None:
        match = _WITH_HEMISPHERE.match(text) or _SIGNED.match(text)
        if match is None or int(match["degrees"]) > self._limit:
            return None
        side = {None: None, "+": self._positive}.get(match["sign"], self._negative)
        named = match.groupdict().get("hemisphere")
        if self._form not in (None, "hemisphere" if named else "signed"):
            return None
        if named:
            letter = named[0].casefold()
            if letter not in (self._positive, self._negative) or side not in (None, letter):
                return None
            side = letter
        return Reading(match[0], f"{'-' if side == self._negative else ''}{int(match['degrees'])}")

    def accepts(self, value: str, values: Sequence[str]) -> bool:
        said = abs(int(value))
        for accepted in values:
            degrees = abs(float(accepted))
            if value.startswith("-") == accepted.startswith("-") or accepted == "0":
                distance = abs(said - int(degrees))
            else:  # across the date line; no two latitudes are near that way
                distance = 360 - said - int(degrees)
            if distance <= TOLERANCE:
                return True
        return False

    def _is_open(self, text: str) -> bool:
        return can_grow_into(_UNDECIDED, text)
