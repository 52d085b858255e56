"""What the caller of an import can say about its file."""

from collections import defaultdict
from typing import Annotated, Any

from pydantic import Field

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import Conventions, ExportKind, SimilarIds
from gazeway_service.api.inputs import Input, Name, TimeZone, Wait, zone_named
from gazeway_service.fleet.import_files import ImportOptions

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
Names = Annotated[list[Name], Field(max_length=100)]
_TWO_TITLES = {"from", "to", "time"}  # a date, and then a time of day


class ImportQuery(Input):
    timezone: TimeZone | None = None
    """Of times with no offset. By default the fleet's, or for telematics each vehicle's."""
    default_timezone: TimeZone | None = None
    """Likewise, but only where the fleet has set none."""
    day_first: bool | None = None
    """For dates like 04/05/2026."""
    column: Names = []
    """`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header."""
    similar_ids: SimilarIds | None = None
    """For a new id that differs from a known one only by letter case, spaces or dashes."""
    sheet: Name | None = None
    """Of a workbook in which several have the columns."""
    preview: bool = False
    """Give the same answer, and store nothing."""
    wait: Wait = 10

    def options(self, kind: ExportKind, **conventions: Any) -> ImportOptions:
        given = Conventions(
            columns=self._columns(kind), similar_ids=self.similar_ids, **conventions
        )
        zone, default = (
            zone_named(value, name) if (value := getattr(self, name)) else None
            for name in ("timezone", "default_timezone")
        )
        return ImportOptions(given, self.sheet, zone, default, self.day_first, self.preview)

    def _columns(self, kind: ExportKind) -> dict[str, list[str]]:
        names, columns = (*kind.required, *kind.optional), defaultdict[str, list[str]](list)
        for text in self.column:
            name, colon, title = map(str.strip, text.partition(":"))
            if not colon or name not in names:
                listed = ", ".join(f"`{each}`" for each in names)
                raise InputError(f"Write `column` as NAME:TITLE, with one of the names {listed}.")
            columns[name] += [title] if title else []
            if len(columns[name]) > 1 + (name in _TWO_TITLES):
                raise InputError(f"`column` gives `{name}` too many titles.")
        return columns
