"""What a sender remembers of a card's files from one start to the next, in SQLite."""

import json
import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from gazeway_models.errors import GazewayError
from gazeway_workers.cards.facts import Facts

TABLE = "CREATE TABLE IF NOT EXISTS notes (kind, name, value, PRIMARY KEY (kind, name));"
DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
MAX_TRIES = 5  # in a row with no progress, so that a clip which kills the decoder is passed over
PASSED_OVER = f"It is passed over after {MAX_TRIES} tries."
_FACTS = TypeAdapter(Facts)

log = logging.getLogger(__name__)


class Notes(ABC):
    """Texts, by kind and name."""

    @abstractmethod
    def _run(self, statement: str, *values: object) -> list[Any]: ...

    def note(self, kind: str, name: str = "") -> str | None:
        found = self._run("SELECT value FROM notes WHERE kind = ? AND name = ?", kind, name)
        return str(found[0][0]) if found else None

    def notes(self, kind: str) -> dict[str, str]:
        return dict(self._run("SELECT name, value FROM notes WHERE kind = ?", kind))

    def set_note(self, kind: str, name: str, value: str) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?, ?)", kind, name, value)

    def drop_notes(self, kind: str, names: Sequence[str]) -> None:
        listed = "SELECT value FROM json_each(?)"
        self._run(
            f"DELETE FROM notes WHERE kind = ? AND name IN ({listed})", kind, json.dumps(names)
        )

    def keep_notes(self, kind: str, wanted: Callable[[str], bool]) -> None:
        """And drop the others."""
        self.drop_notes(kind, [name for name in self.notes(kind) if not wanted(name)])

    def remembered(self, kind: str, key: str, read: Callable[[], Facts]) -> Facts:
        """Or each start would read the whole card. Until it has them, the note counts the tries."""
        note = self.note(kind, key) or "0"
        with suppress(ValidationError):
            return _FACTS.validate_json(note)
        if (tries := int(note) if note.isdecimal() else 0) >= MAX_TRIES:
            return Facts(error=PASSED_OVER)
        self.set_note(kind, key, str(tries + 1))
        note = "0"
        try:
            facts = read()
            if not (facts.telemetry and facts.telemetry.warnings):  # ExifTool may yet be installed
                note = _FACTS.dump_json(facts, exclude_defaults=True).decode()
            return facts
        finally:
            self.set_note(kind, key, note)


class NoteFile(Notes):
    """Losing it costs only time, so no write waits for the disk. With no path, it is in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            if not self._db:
                self._db = sqlite3.connect(self._path or ":memory:", 30, isolation_level=None)
                self._db.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=1; {TABLE}")
            return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self.close()
            if not (self._path and getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGED):
                raise GazewayError(f"The notes in {self._path} cannot be used: {error}.") from error
            log.warning("The notes in %s are damaged, so new ones begin.", self._path)
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
            return self._run(statement, *values)
