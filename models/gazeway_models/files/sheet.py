"""Reads CSV as people and spreadsheets really save it. Every table goes through here."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gazeway_models.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # lines
_NOTHING = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_UNIT = re.compile(r"[(\[](s|sec|secs|seconds|deg|degrees|°|mm:ss|utc)[)\]]")
_UNIT_CELL = re.compile(r"[(\[]?(|-|s|sec|seconds|deg|degrees|°|mm:ss)[)\]]?")  # or an empty one
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)")


@dataclass(frozen=True)
class Row:
    what: str  # the file, as messages name it
    line: int
    cells: dict[str, str]

    def error(self, problem: str) -> InputError:
        return InputError(f"Line {self.line} of {self.what}: {problem}.")

    def text(self, column: str) -> str:
        value = self.cells.get(column, "")
        return "" if value.lower() in _NOTHING else value

    def number(self, column: str, unit: str = "°") -> float | None:
        if not (text := self.text(column)):
            return None
        plain = text.lower().removesuffix(unit).replace(",", ".").replace("\N{MINUS SIGN}", "-")
        try:
            if math.isfinite(value := float(plain)):
                return value
        except ValueError:
            pass
        raise self.error(f"`{column}` is {text[:40]!r}, which is not a number")

    def seconds(self, column: str) -> float:
        """From `65.5`, `65,5`, `65.5 s`, `1:05.5` or `0:01:05.5`."""
        if clock := _CLOCK.fullmatch(self.text(column)):
            hours, minutes, seconds = clock.groups("0")
            return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
        if (value := self.number(column, "s")) is None:
            raise self.error(f"`{column}` is empty")
        return value


def read_rows(
    content: bytes, what: str, required: Sequence[str], aliases: Mapping[str, str] = {}
) -> Iterator[Row]:
    """The rows under the first line that names every required column."""
    try:
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=None))
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot read {what}: save it as CSV in UTF-8.") from error
    start, separator, header = _find_header(lines, what, required, aliases)
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            comment = bool(cells) and cells[0].startswith("# ")
            if comment or all(map(_UNIT_CELL.fullmatch, cells)) or _names(cells, aliases) == header:
                continue
            row = Row(what, start + 1 + reader.line_num, dict(zip(header, cells, strict=False)))
            if any(cells[len(header) :]):
                raise row.error(
                    "it has more cells than the header (with decimal commas, separate the "
                    "columns by semicolons)"
                )
            yield row
    except csv.Error as error:
        raise InputError(f"Line {start + 1 + reader.line_num} of {what}: {error}.") from error


def has_columns(content: bytes, columns: Sequence[str]) -> bool:
    try:
        next(read_rows(content[:100_000].rpartition(b"\n")[0] or content, "", columns), None)
    except InputError:
        return False
    return True


def _find_header(
    lines: list[str], what: str, required: Sequence[str], aliases: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    missing = list(required)
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            header = _names(cells, aliases)
            absent = [name for name in required if name not in header]
            if not absent:
                if twice := [name for name in required if header.count(name) > 1]:
                    raise InputError(f"The column `{twice[0]}` stands twice in {what}.")
                return index, separator, header
            missing = min(missing, absent, key=len)
    names = ", ".join(f"`{name}`" for name in missing)
    raise InputError(f"No header in {what} names the column{'s' * (len(missing) > 1)} {names}.")


def _names(cells: list[str], aliases: Mapping[str, str]) -> list[str]:
    if cells and cells[-1][-1:].isdigit() and cells[0][-1:].isdigit():
        return []  # plainly data, and most rows are
    plain = (_UNIT.sub("", cell.lower()).replace("km/h", "kmh") for cell in cells)
    names = ["_".join(re.findall(r"[^\W_]+", name)) for name in plain]
    return [aliases.get(name, name) for name in names]
