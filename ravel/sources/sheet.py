"""A CSV file as a person or a spreadsheet saves it: text cells under a header, each row with its line."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ravel.errors import RavelError

MAX_MEGABYTES = 100
MAX_COLUMNS = 200
MAX_CELL_CHARACTERS = 2_000
MAX_TITLE_LINES = 50
SEPARATORS = ",;\t|"
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


@dataclass(frozen=True)
class Sheet:
    """The named columns of a file. Cells keep their trailing spaces."""

    path: Path
    header_line: int
    columns: list[str]
    rows: dict[int, dict[str, str]]
    """By the line that a row starts on, its cells under the `fold` of their column's name."""

    def error(self, line: int, cause: str) -> RavelError:
        return RavelError(f"{self.path}, line {line}: {cause}")


def tidy(text: str) -> str:
    """Drop stray white space."""
    return " ".join(text.split())


def fold(name: str) -> str:
    """The key under which two spellings of a column's name are the same."""
    return tidy(name.replace("_", " ")).casefold()


def read_text(path: Path, max_megabytes: int) -> str:
    """Read a UTF-8 file, with accents composed and every line ending in a line feed."""
    if not path.is_file():
        raise RavelError(f"{path} does not exist")
    if path.stat().st_size > max_megabytes * 10**6:
        raise RavelError(f"{path} is over the limit of {max_megabytes} MB")
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RavelError(f"{path}, line {line}: the text is not UTF-8; save the file as UTF-8") from error


def read_sheet(path: Path, key: str, optional: tuple[str, ...] = ()) -> Sheet:
    """Read the table whose header has the column `key`. A row may stop before trailing `optional` columns."""
    lines = io.StringIO(read_text(path, MAX_MEGABYTES))
    header_line, separator = _find_header(path, lines, key)
    lines.seek(0)
    records = _records(path, islice(lines, header_line - 1, None), header_line, separator)
    header = [tidy(cell) for cell in next(records)[1]]
    sheet = Sheet(path, header_line, [name for name in header if name], {})
    if len(sheet.columns) > MAX_COLUMNS:
        raise sheet.error(header_line, f"the header is over the limit of {MAX_COLUMNS} columns")
    positions: dict[str, int] = {}
    for position, name in enumerate(header):
        if name and positions.setdefault(fold(name), position) != position:
            raise sheet.error(header_line, f"the column {name!r} appears twice")
    named = set(positions.values())
    first = min(named)  # unnamed columns before it hold a margin or row numbers
    needed = 1 + max(position for name, position in positions.items() if name not in optional)
    for line, cells in records:
        if len(cells) < needed:
            raise sheet.error(
                line, f"the row has {len(cells)} of {needed} cells; an empty cell needs its {separator!r}"
            )
        for position, cell in enumerate(cells[first:], first):
            if position not in named and cell.strip():
                raise sheet.error(line, f"{cell!r} is under no column name; quote a cell that holds {separator!r}")
        sheet.rows[line] = {name: cells[at] if at < len(cells) else "" for name, at in positions.items()}
    return sheet


def _find_header(path: Path, lines: Iterator[str], key: str) -> tuple[int, str]:
    """The header is the first line with `key` as one of several cells, and the mark beside it is the separator."""
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES + 1), 1):
        for separator in SEPARATORS:
            names = [fold(cell.replace('"', "")) for cell in line.split(separator, MAX_COLUMNS)]
            if key in names and len(names) > 1:
                return number, separator
    raise RavelError(f"{path}, line 1: found no header with the column {key!r} and at least one other")


def _records(path: Path, lines: Iterator[str], first_line: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line it starts on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            if any(len(cell) > MAX_CELL_CHARACTERS for cell in cells):
                raise RavelError(f"{path}, line {line}: a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters")
            text = "".join(cells)
            if control := CONTROL.search(text):
                raise RavelError(f"{path}, line {line}: remove the control character {control[0]!r}")
            if text.strip():
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        advice = 'put the whole cell in quotes and write each " inside it as ""'
        raise RavelError(f"{path}, line {line}: not valid CSV ({error}); {advice}") from error
