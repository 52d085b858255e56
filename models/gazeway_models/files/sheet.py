"""Reads CSV as people and spreadsheets really save it. Every table goes through here."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from gazeway_models.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # lines
_BLOCK = 500  # rows: enough to spread the cost of NumPy's calls, and few enough to stay in cache
_MAX_KNOWN = 40  # columns: short rows are filled up to these, which takes memory
_MAX_CELLS = 16_384  # in a row, as in Excel
_NOTHING = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_UNIT = re.compile(r"[(\[](s|sec|secs|seconds|deg|degrees|°|mm:ss|utc)[)\]]")
_UNIT_CELL = re.compile(r"[(\[]?(|-|s|sec|seconds|deg|degrees|°|mm:ss)[)\]]?")  # or an empty one
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)")


def line_error(what: str, line: int, problem: str) -> InputError:
    return InputError(f"Line {line} of {what}: {problem}.")


@dataclass(frozen=True)
class Row:
    what: str  # the file, as messages name it
    line: int
    cells: dict[str, str]

    def error(self, problem: str) -> InputError:
        return line_error(self.what, self.line, problem)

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


@dataclass(frozen=True)
class Block:
    """Rows by column, for long files. Plain numbers are read at once, and others as `Row` does."""

    what: str
    lines: Sequence[int]
    cells: dict[str, Sequence[str]]

    def row(self, index: int) -> Row:
        cells = {name: column[index].strip() for name, column in self.cells.items()}
        return Row(self.what, self.lines[index], cells)

    def texts(self, column: str) -> list[str]:
        return ["" if t.lower() in _NOTHING else t for t in map(str.strip, self.cells[column])]

    def numbers(self, column: str, unit: str) -> np.ndarray:
        """NaN where a cell is empty."""
        if (values := self._plain(column)) is not None:
            return values
        return np.array([row.number(column, unit) for row in self._rows(column)], float)

    def seconds(self, column: str) -> np.ndarray:
        if (values := self._plain(column)) is not None and not np.isnan(values).any():
            return values
        return np.array([row.seconds(column) for row in self._rows(column)], float)

    def _plain(self, column: str) -> np.ndarray | None:
        with suppress(ValueError):
            values = np.array([float(c.replace(",", ".") or "nan") for c in self.cells[column]])
            return None if np.isinf(values).any() else values
        return None

    def _rows(self, column: str) -> Iterator[Row]:
        for line, cell in zip(self.lines, self.cells[column], strict=True):
            yield Row(self.what, line, {column: cell.strip()})


def read_rows(
    content: bytes, what: str, required: Sequence[str], aliases: Mapping[str, str] = {}
) -> Iterator[Row]:
    """The rows under the first line that names every required column."""
    for line, header, cells in _records(content, what, required, lambda t: _name(t, aliases)):
        yield Row(what, line, dict(zip(header, map(str.strip, cells), strict=False)))


def read_blocks(content: bytes, what: str, required: Sequence[str]) -> Iterator[Block]:
    """The same rows as `read_rows` gives. Each block has every column of the header."""
    records = _records(content, what, required, _name)
    while batch := list(islice(records, _BLOCK)):
        lines, (header, *_), rows = zip(*batch, strict=True)
        padded = (row + [""] * (len(header) - len(row)) for row in rows)
        columns = zip(*padded, strict=False)
        yield Block(what, lines, dict(zip(header, columns, strict=False)))


def read_verbatim(
    content: bytes,
    what: str,
    required: Sequence[str],
    name: Callable[[str], str],
    ragged: bool = False,
) -> Iterator[Row]:
    """For exports in which every row counts, and whose reader chooses among the columns.

    Cells go by the header's own titles. `name` says what a title could be, or "" to ignore it.
    A stray quote, or a `# ` before a full row, is refused, since either would hide rows.
    `ragged` rows may have more cells than the header.
    """
    known: dict[str, int] = {}
    for line, titles, cells in _records(content, what, required, name, True, ragged):
        known = known or {title: index for index, title in enumerate(titles) if name(title)}
        if len(known) > _MAX_KNOWN:
            raise InputError(f"Too many columns in {what} have like names: remove the spare ones.")
        yield Row(
            what, line, {t: cells[i].strip() if i < len(cells) else "" for t, i in known.items()}
        )


def _records(
    content: bytes,
    what: str,
    required: Sequence[str],
    name: Callable[[str], str],
    verbatim: bool = False,
    ragged: bool = False,
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's line, the header, and the row's cells."""
    text = _as_text(content)
    try:
        top = list(islice(text, _HEADER_WITHIN))
        start, separator, titles = _find_header(top, what, required, name)
        names = [name(title) for title in titles]
        header = titles if verbatim else names
        for column, named in zip(header, names, strict=True):
            if (named if verbatim else named in required) and header.count(column) > 1:
                raise InputError(f"The column `{column}` stands twice in {what}.")
        lines = chain(top[start + 1 :], text)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=verbatim)
        key, width = names.index(required[0]), len(header)
        line = start + 1
        for raw in reader:
            line = start + 1 + reader.line_num
            # Most rows are plainly data, and skip the slower checks.
            if key < len(raw) <= width and raw[key][-1:].isdigit() and "#" not in raw[0]:
                yield line, header, raw
                continue
            if len(raw) > _MAX_CELLS:
                raise line_error(what, line, f"it has more than {_MAX_CELLS:,} cells")
            cells = [cell.strip() for cell in raw]
            comment = bool(cells) and cells[0].startswith("# ")
            if comment and verbatim and sum(map(bool, cells)) >= len(required) - 1:
                raise line_error(what, line, "it starts with `# `: remove the mark, or the line")
            if comment or all(map(_UNIT_CELL.fullmatch, cells)):
                continue
            if len(cells) == width and all(map(str.__eq__, map(name, cells), names)):
                continue  # the header again, where files were joined
            if not ragged and any(cells[width:]):
                raise line_error(
                    what,
                    line,
                    "it has more cells than the header (with decimal commas, separate the "
                    "columns by semicolons)",
                )
            yield line, header, cells
    except csv.Error as error:
        raise line_error(what, line + 1, f"check its quotation marks ({error})") from error


def _as_text(content: bytes) -> io.TextIOWrapper:
    """Excel saves its CSV in Windows-1252, and its text in UTF-16."""
    from bs4 import UnicodeDammit  # slow to import

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return io.TextIOWrapper(io.BytesIO((text or "").encode()), "utf-8")


def has_columns(content: bytes, columns: Sequence[str]) -> bool:
    try:
        next(read_rows(content[:100_000].rpartition(b"\n")[0] or content, "", columns), None)
    except InputError:
        return False
    return True


def possible_headers(content: bytes) -> list[list[str]]:
    """The titles that each of the first lines would give, with each separator. There is one."""
    top = list(islice(_as_text(content), _HEADER_WITHIN))
    return [titles for _, _, titles in _splits(top)] or [[]]


def _splits(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    for index, line in enumerate(lines):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            yield index, separator, [cell.strip() for cell in cells]


def _find_header(
    lines: list[str], what: str, required: Sequence[str], name: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    missing = list(required)
    for index, separator, titles in _splits(lines):
        header = set(map(name, set(titles)))
        absent = [column for column in required if column not in header]
        if not absent:
            return index, separator, titles
        missing = min(missing, absent, key=len)
    names = ", ".join(f"`{column}`" for column in missing)
    raise InputError(f"No header in {what} names the column{'s' * (len(missing) > 1)} {names}.")


def _name(title: str, aliases: Mapping[str, str] = {}) -> str:
    plain = _UNIT.sub("", title.lower()).replace("km/h", "kmh")
    name = "_".join(re.findall(r"[^\W_]+", plain))
    return aliases.get(name, name)
