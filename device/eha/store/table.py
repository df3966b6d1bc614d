"""CSV tables as people and spreadsheets really save them, read a row at a time."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from eha.errors import InputError
from eha.store.reading import open_input

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100
_MAX_LINE_CHARS = 1_000_000  # OpenFace's widest rows have about 7,000
_BLANKS = frozenset({"na", "n/a", "#n/a", "-nan(ind)", "null", "none"})


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


@dataclass(slots=True)
class Row:
    """One row. Columns are asked for by lower-case name, and one that the table lacks is blank."""

    table: "Table"
    line: int
    cells: list[str]

    def text(self, column: str) -> str:
        """The cell, without the spaces around it."""
        if column in self.table.repeated:
            raise InputError(f"{self.table.path} has two columns named {column}; remove or rename one")
        index = self.table.columns.get(column)
        return self.cells[index].strip() if index is not None and index < len(self.cells) else ""

    def number(self, column: str) -> float:
        """The cell as a number, written with a decimal point or comma. NaN where it is blank."""
        text = self.text(column)
        if not text:
            return math.nan
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan if text.lower() in _BLANKS else math.inf
        if math.isinf(value):
            raise self.error(f"{column} is {text[:40]!r}; use a plain number, such as 1.5")
        return value

    def error(self, problem: str) -> InputError:
        """An error that names the file and this row's line."""
        return InputError(f"{self.table.path}, line {self.line}: {problem}")


class Table:
    """A CSV file whose header has the `required` columns. Iterate over it for its rows.

    The header gives the separator. Titles above it, empty rows, a byte-order mark, letter case in the header and
    spaces around cells make no difference.
    """

    def __init__(self, path: Path, required: Sequence[str]) -> None:
        self.path = path
        self.progress = 0.0  # the share of the file that has been read
        for number, line in enumerate(self._lines(), 1):
            for separator in _SEPARATORS:
                header = [_column_name(cell.strip().strip('"')) for cell in line.split(separator)]
                if set(required) <= set(header):
                    self._separator, self._header_line = separator, number
                    self.columns = {name: index for index, name in enumerate(header) if name}
                    # A fault only once such a column is asked for: OpenFace has both x_0 and X_0.
                    self.repeated = {name for name, count in Counter(header).items() if count > 1}
                    self.width = max(self.columns.values()) + 1
                    return
            if number == _MAX_TITLE_LINES:
                break
        raise InputError(f"{path} has no header row with {', '.join(required)}; add one, and save it as CSV UTF-8")

    def __iter__(self) -> Iterator[Row]:
        lines = self._lines()
        header = [next(lines) for _ in range(self._header_line)][-1]
        header_width = header.count(self._separator) + 1
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                row = Row(self, self._header_line + reader.line_num, cells)
                if "".join(cells[header_width:]).strip():
                    raise row.error(f"{len(cells)} cells, but the header has {header_width}; look for a stray comma")
                if any(map(str.strip, cells)):
                    yield row
        except csv.Error as error:
            line = self._header_line + reader.line_num
            raise InputError(f"{self.path}, line {line}: {error}; look for an unclosed quote above it") from error

    def _lines(self) -> Iterator[str]:
        with io.TextIOWrapper(open_input(self.path), encoding="utf-8-sig", errors="replace", newline="") as file:
            size, read = self.path.stat().st_size, 0
            while line := file.readline(_MAX_LINE_CHARS):
                if len(line) == _MAX_LINE_CHARS:
                    raise InputError(f"{self.path} has a line of over {_MAX_LINE_CHARS:,} characters; is it CSV?")
                read += len(line)
                self.progress = read / size
                yield line
