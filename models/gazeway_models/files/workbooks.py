"""Turns the sheets of an Excel workbook into CSV, whose lines are the sheet's rows."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, time, timedelta
from typing import Any
from xml.parsers import expat

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import ExportTable

# A small zip can unpack to any size, and one text can fill any number of cells.
MAX_UNPACKED = 256 * 2**20  # bytes of XML: room for 100,000 rows of 50 columns
MAX_ELEMENTS = 15_000_000  # of XML, of which a cell is two or three
MAX_HELD = 1_000_000  # at once: openpyxl lets go of a row or a text only at its end
MAX_CELLS = 10_000_000  # with the empty ones before each row's last
MAX_CHARACTERS = 64 * 2**20
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # the second is also a locked .xlsx
_TOO_LARGE = "The workbook is too large once unpacked: save the sheet as CSV, or send it in parts."


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def table_in(
    content: bytes, sheet: str | None, as_table: Callable[[bytes], ExportTable]
) -> ExportTable:
    """Of a CSV, or of the sheet that is named, or else of the only one that has the columns."""
    if not is_workbook(content):
        return as_table(content)
    tables = {name: as_table(text) for name, text in read_sheets(content).items()}
    if not tables:
        raise InputError("The workbook has no sheet with anything on it.")
    if sheet is None:
        names = [name for name, table in tables.items() if table.is_complete] or list(tables)
        sheet = names[0] if len(names) == 1 else None
    if sheet not in tables:
        listed = ", ".join(f"`{name}`" for name in list(tables)[:20])
        raise InputError(
            f"The workbook has the sheets {listed}: say which to read, with `?sheet=`.",
            question="sheet",
            sheets=list(tables),
        )
    return tables[sheet]


def read_sheets(content: bytes) -> dict[str, bytes]:
    """Those that are neither hidden nor empty, by name."""
    from openpyxl import load_workbook  # slow to import

    try:
        _check_size(content)
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions that it drops
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            return dict(_as_csv(s for s in book.worksheets if s.sheet_state == "visible"))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged file makes its parts raise
        raise InputError(
            "The workbook cannot be read: save it as .xlsx with no password, or as CSV."
        ) from error


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile reads no more of a member than it declares.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(_TOO_LARGE)
        elements = _Elements()
        for member in archive.infolist():
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EndElementHandler = elements.start, elements.end
            with suppress(expat.ExpatError), archive.open(member) as part:  # a picture is no XML
                parser.ParseFile(part)


class _Elements:
    """Counts them as they pass, and keeps none."""

    def __init__(self) -> None:
        self._all = self._held = 0
        self._held_before: list[int] = []  # each element that is open

    def start(self, _name: str, _attributes: object) -> None:
        self._held_before.append(self._held)
        self._all, self._held = self._all + 1, self._held + 1
        if self._all > MAX_ELEMENTS or self._held > MAX_HELD:
            raise InputError(_TOO_LARGE)

    def end(self, name: str) -> None:
        before = self._held_before.pop()
        if not self._held_before or name.rpartition(":")[2] in ("row", "si"):
            self._held = before


def _as_csv(sheets: Iterable[Any]) -> Iterator[tuple[str, bytes]]:
    cells = characters = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state too few rows
        writer = csv.writer(text := io.StringIO())
        for row in sheet.iter_rows():
            texts = ["" if cell.value is None else _shown(cell) for cell in row]
            cells, characters = cells + 1 + len(texts), characters + sum(map(len, texts))
            if cells > MAX_CELLS or characters > MAX_CHARACTERS:
                raise InputError(_TOO_LARGE)
            writer.writerow(texts if any(texts) else ())
        if text.getvalue().strip():
            yield sheet.title, text.getvalue().encode()


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        # A date with no time comes as its midnight, and must not pass for one.
        has_clock = value.time() != time() or "h" in cell.number_format.lower()
        return str(value if has_clock else value.date())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if (
        type(value) in (int, float) and value % 1 == 0 and abs(value) < 1e15
    ):  # Excel keeps 15 digits
        padded = re.fullmatch("0+", cell.number_format)  # as an id such as 007 is kept
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return re.sub("[\r\n]+", " ", str(value))
