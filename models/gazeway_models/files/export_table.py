"""Another system's CSV, and what the caller says about it, or said of the same header before."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import Row, possible_headers, read_verbatim

Unit = Literal["kmh", "mph", "mps", "knots"]
Meaning = Literal["driven", "cancelled"]
References = Literal["unique", "reused"]
SimilarIds = Literal["same", "different"]


class Conventions(BaseModel):
    """What no list of names can know. It is remembered for a header, so it holds no id."""

    columns: dict[str, list[str]] = {}  # each one's titles: none, one, or a date and a time
    statuses: dict[str, Meaning] = {}
    unit: Unit | None = None
    references: References | None = None
    similar_ids: SimilarIds | None = None

    def over(self, earlier: "Conventions") -> "Conventions":
        merged = earlier.model_dump() | self.model_dump(exclude_none=True)
        merged["columns"] = earlier.columns | self.columns
        merged["statuses"] = earlier.statuses | self.statuses
        return Conventions(**merged)


@dataclass(frozen=True)
class ExportKind:
    what: str  # the file, as messages name it
    required: tuple[str, ...]
    optional: tuple[str, ...]
    usual_name: Callable[[str], str]  # the column that a title stands for, or ""


class ExportTable:
    def __init__(
        self,
        content: bytes,
        kind: ExportKind,
        given: Conventions | None = None,
        remembered: Mapping[str, Conventions] = {},
    ) -> None:
        """`remembered` goes by each header's `key`."""
        self.content, self.kind = content, kind
        given = given or Conventions()
        headers = [_Header(titles, kind, given, remembered) for titles in possible_headers(content)]
        complete = next((header for header in headers if not header.missing), None)
        self._header = complete or max(headers, key=_Header.likelihood)
        self.key, self.conventions = self._header.key, self._header.conventions
        self.titles = [title for title in self._header.titles if title]
        self.is_complete = complete is not None
        # The table's reader narrows these to the titles that it takes.
        self.columns = {name: self.candidates(name) for name in (*kind.required, *kind.optional)}

    def candidates(self, name: str) -> list[str]:
        """The titles that were chosen for a column, or else those with a usual name for it."""
        if name in self.conventions.columns:
            return self.conventions.columns[name]
        return [title for title in self.titles if self._header.name(title) == name]

    def rows(self, ragged: bool = False) -> Iterator[Row]:
        chosen = [title for titles in self.conventions.columns.values() for title in titles]
        if absent := [title for title in chosen if title not in self.titles]:
            raise InputError(f"There is no column `{absent[0]}` in {self.kind.what}.")
        if missing := self._header.missing:
            names = ", ".join(f"`{name}`" for name in missing)
            raise InputError(
                f"No header in {self.kind.what} names the column{'s' * (len(missing) > 1)} "
                f"{names}.",
                question="columns",
            )
        kind, name = self.kind, self._header.name
        return read_verbatim(self.content, kind.what, kind.required, name, ragged)


class _Header:
    """One line, if it were the header."""

    def __init__(
        self,
        titles: Sequence[str],
        kind: ExportKind,
        given: Conventions,
        remembered: Mapping[str, Conventions],
    ) -> None:
        self.titles, self._kind = titles, kind
        # A spreadsheet adds empty cells to every line, and people reorder the columns.
        named = sorted(filter(None, titles))
        self.key = hashlib.sha256(json.dumps([kind.what, named]).encode()).hexdigest()
        self.conventions = given.over(remembered.get(self.key, Conventions()))
        self._chosen: dict[str, str] = {}
        for name in (*kind.required, *kind.optional):
            for title in self.conventions.columns.get(name, ()):
                self._chosen.setdefault(title, name)

    def name(self, title: str) -> str:
        title = title.strip()
        if title in self._chosen:
            return self._chosen[title]
        usual = self._kind.usual_name(title)
        return "" if usual in self.conventions.columns else usual

    @cached_property
    def missing(self) -> list[str]:
        names = set(map(self.name, set(self.titles)))
        return [name for name in self._kind.required if name not in names]

    def likelihood(self) -> tuple[int, int]:
        """Where no line has all that is needed, this finds the one to ask about."""
        words = [title for title in self.titles if title and not any(map(str.isdigit, title))]
        return len(words), -len(self.missing)
