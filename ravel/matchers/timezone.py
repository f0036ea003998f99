"""Time zones, by name or by offset."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

import regex

from ravel.errors import RavelError
from ravel.matchers.base import JOINER, QUOTE, WORD_END, Matcher, Reading, can_grow_into, check_form
from ravel.matchers.lexicon import Lexicon
from ravel.matchers.words import WORDS, fold

OFFSET_DATE = datetime(2024, 1, 15, 12)
_DATABASE = files("tzdata.zoneinfo")  # never the system's copy, whose links differ from machine to machine

_OFFSET = (
    rf"\s*{QUOTE}?(?i:(?:UTC|GMT) ?(?P<sign>[-+−–±]) ?|(?P<sign>[-+−–±]))"
    r"(?P<hours>1[0-4]|0?[0-9])(?::?(?P<minutes>[0-5][0-9])|(?P<fraction>\.(?:00?|50?|75)))?"
)
_FINISHED = regex.compile(_OFFSET + WORD_END)
_UNDECIDED = regex.compile(_OFFSET + JOINER)


class TimezoneMatcher(Matcher):
    """A zone of the IANA database under any of its names, or its offset from UTC on `OFFSET_DATE`."""

    def __init__(self, values: Iterable[str], form: str | None) -> None:
        check_form(form, ("zone", "offset"))
        self._form = form
        zones, listed = _zones(), set(values)
        if unknown := listed - zones.keys():
            raise RavelError(f"{min(unknown)!r} is no IANA time zone: give names such as 'Asia/Tokyo'")
        # Old links such as "Singapore" or "Turkey" would let the echo of a place name pass as an answer.
        names = [name for name in zones if "/" in name or name in listed]
        spellings = {fold(spelling): zones[name] for name in names for spelling in (name, name.replace("_", " "))}
        self._names = Lexicon(spellings, WORDS)

    def read(self, text: str) -> Reading | None:
        if match := _FINISHED.match(text):
            return None if self._form == "zone" else _read_offset(match)
        return None if self._form == "offset" else self._names.read(text)

    def accepts(self, value: str, values: Sequence[str]) -> bool:
        return any(value in _zone_and_offset(name) for name in values)

    def _is_open(self, text: str) -> bool:
        return can_grow_into(_UNDECIDED, text) or (self._form != "offset" and self._names.is_open(text))


def _read_offset(match: regex.Match[str]) -> Reading | None:
    minutes = round(60 * float(match["hours"] + (match["fraction"] or ""))) + int(match["minutes"] or 0)
    if match["sign"] == "±" and minutes:
        return None
    return Reading(match[0], _offset_name(minutes if match["sign"] == "+" else -minutes))


def _offset_name(minutes: int) -> str:
    return f"UTC{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


@cache
def _zones() -> dict[str, str]:
    """Every name in the database, with the zone that it stands for."""
    zones = {row[1] if row[0] == "Z" else row[2]: row[1] for row in _rows("tzdata.zi") if row[0] in ("Z", "L")}
    # The database also links countries whose clocks have agreed since 1970, such as Oslo to Berlin. Those stay apart.
    return zones | {row[2]: row[2] for row in _rows("zone.tab")}


def _rows(file: str) -> list[list[str]]:
    lines = _DATABASE.joinpath(file).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def _zone_and_offset(name: str) -> tuple[str, str]:
    """The two values that are right for a zone."""
    with _DATABASE.joinpath(name).open("rb") as file:
        offset = ZoneInfo.from_file(file).utcoffset(OFFSET_DATE)
    assert offset is not None
    return _zones()[name], _offset_name(offset // timedelta(minutes=1))
