"""Keeps what is still to be sent, within a cap. A power cut loses only the write under way.

    open (a camera's, still growing) ─┬► sealed ─► sent, and gone
    watching (a file's) ──────────────┘    ├─────► refused, until the next start
                                           └─────► held for another fleet, likewise

A camera's times count from its boot, and get their date only as they are sent.
"""

import logging
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from typing import Any, Literal

from gazeway_models import chunks
from gazeway_models.attention.near_misses import Moment
from gazeway_models.errors import GazewayError
from gazeway_models.observation import Observation
from gazeway_workers.agent.batch import About, Viewing, pack
from gazeway_workers.cards.details import FileDetails
from gazeway_workers.clips.moments import Stills

MAX_GAP = 30.0  # seconds without a frame that end a recording, as they end a stream
LOCK_SECONDS = 3.0  # for which the agent before this one may still hold it
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
PRAGMA wal_autocheckpoint = 100;
PRAGMA journal_size_limit = 500000;
CREATE TABLE IF NOT EXISTS batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, state, sha256, origin, start, end, boot, started_at
);
CREATE TABLE IF NOT EXISTS parts (  -- a still has a zone, and a chunk's times count from `base`
    batch REFERENCES batches ON DELETE CASCADE, zone, t, base, content, UNIQUE (batch, zone, t)
);
CREATE TABLE IF NOT EXISTS notes (kind, name, value, PRIMARY KEY (kind, name));
"""
_DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB

log = logging.getLogger(__name__)


class SpoolError(GazewayError):
    """The disk is full or failing."""


class Provenance(FileDetails):
    """How a batch came about."""

    camera: Viewing
    key: str = ""  # the tag of the key that the agent had; 0.2.0 noted none
    fleet_id: str = ""  # that key's, if the server had ever said
    time_zone: str | None = None  # in which 0.2.0 dated a file, where `claims` now leave that open
    guessed: bool = (
        False  # those rest on defaults, as the server had never been heard with that key
    )
    clip: str | None = None  # the name of a file's note


@dataclass(frozen=True)
class Sealed:
    id: int
    origin: Provenance
    about: About
    start: float


class Spool:
    def __init__(self, folder: Path, cap_bytes: int) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path, self.cap_bytes = folder / "spool.db", cap_bytes
        self._lock = RLock()
        self._db: sqlite3.Connection | None = None
        with suppress(SpoolError):  # alerts need no disk
            self._run("UPDATE batches SET state = 'sealed' WHERE state IN ('refused', 'held')")

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def note(self, kind: str, name: str = "") -> str | None:
        """None too if the disk fails, so that an agent can start without it."""
        with suppress(SpoolError):
            found = self._run("SELECT value FROM notes WHERE kind = ? AND name = ?", kind, name)
            return str(found[0][0]) if found else None
        return None

    def notes(self, kind: str) -> dict[str, str]:
        return dict(self._run("SELECT name, value FROM notes WHERE kind = ?", kind))

    def set_note(self, kind: str, name: str, value: str) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?, ?)", kind, name, value)

    def drop_notes(self, kind: str, names: Sequence[str]) -> None:
        with self.transaction() as db:
            db.executemany(
                "DELETE FROM notes WHERE kind = ? AND name = ?", [(kind, n) for n in names]
            )

    def keep_notes(self, kind: str, wanted: Callable[[str], bool]) -> None:
        """And drop the others."""
        self.drop_notes(kind, [name for name in self.notes(kind) if not wanted(name)])

    def boots(self) -> set[str]:
        """Those whose batches still need their date."""
        return {boot for (boot,) in self._run("SELECT boot FROM batches WHERE boot NOT NULL")}

    def extend(
        self, origin: Provenance, boot: str, run: Sequence[Observation], end: float, stills: Stills
    ) -> float:
        """Adds a camera's newest seconds. Returns the length of the open batch."""
        start, source = run[0].t, origin.model_dump_json()
        chunk = chunks.encode([replace(seen, t=seen.t - start) for seen in run])
        with self.transaction():
            found = self._run(
                "SELECT id, start FROM batches WHERE state = 'open' AND origin = ? AND boot = ? "
                "AND ? - end BETWEEN -1 AND ?",
                *(source, boot, start, MAX_GAP),
            )
            if not found:
                self.seal()
            batch, first = found[0] if found else (self._begin("open", source, start, boot), start)
            self._run("UPDATE batches SET end = ? WHERE id = ?", end, batch)
            self._add(batch, start, start, chunk)
            self._add_stills(batch, stills)
            self._trim()
        return float(end - first)

    def seal(self, keep_seconds: float = 0) -> None:
        """The open batch's last seconds go on as the next, since their stills may yet come."""
        with self.transaction():
            found = self._run("SELECT id, origin, end, boot FROM batches WHERE state = 'open'")
            for batch, source, end, boot in found:
                pieces = "SELECT t FROM parts WHERE batch = ? AND zone = '' AND t <= ? ORDER BY t"
                early = self._run(pieces, batch, end - keep_seconds)
                if keep_seconds and len(early) < 2:
                    continue
                if keep_seconds:
                    rest = self._begin("open", source, cut := early[-1][0], boot)
                    self._run(
                        "UPDATE parts SET batch = ? WHERE batch = ? AND t >= ?", rest, batch, cut
                    )
                    self._run("UPDATE batches SET end = ? WHERE id = ?", end, rest)
                    end = cut
                self._run("UPDATE batches SET state = 'sealed', end = ? WHERE id = ?", end, batch)

    def watching(
        self, origin: Provenance, sha256: str, start: float
    ) -> tuple[int, dict[float, bytes]]:
        """A file's batch, with the chunks that an earlier try has left. Any other is given up."""
        with self.transaction():
            key, watching = (
                (origin.model_dump_json(), sha256),
                "FROM batches WHERE state = 'watching'",
            )
            self._run(f"DELETE {watching} AND (origin, sha256) != (?, ?)", *key)
            found = self._run(f"SELECT id {watching}")
            batch = found[0][0] if found else self._begin("watching", key[0], start, None, sha256)
            return batch, dict(self._run("SELECT t, content FROM parts WHERE batch = ?", batch))

    def add_chunk(self, batch: int, start: float, chunk: bytes) -> None:
        self._add(batch, start, 0, chunk)

    def finish(self, batch: int, end: float, origin: Provenance, stills: Stills) -> None:
        with self.transaction():
            self._add_stills(batch, stills)
            change = "UPDATE batches SET state = 'sealed', end = ?, origin = ? WHERE id = ?"
            self._run(change, end, origin.model_dump_json(), batch)
            self._trim()

    def oldest(self) -> Sealed | None:
        """Its date is fixed now, so that every try sends the same."""
        with self.transaction():
            [(batch,)] = self._run("SELECT min(id) FROM batches WHERE state = 'sealed'")
            self._run(
                "UPDATE batches SET boot = NULL, started_at = start + ("
                "SELECT json_extract(value, '$.offset') FROM notes "
                "WHERE kind = 'boot' AND name = boot) WHERE id = ? AND boot NOT NULL",
                batch,
            )
            query = "SELECT origin, sha256, start, end, started_at FROM batches WHERE id = ?"
            for source, sha256, start, end, started_at in self._run(query, batch):
                origin = Provenance.model_validate_json(source)
                about = About(
                    sha256=sha256,
                    camera=origin.camera,
                    started_at=started_at and round(started_at, 3),
                    duration=round(end - start, 3),
                    **{name: getattr(origin, name) for name in FileDetails.model_fields},
                )
                return Sealed(batch, origin, about, start)
        return None

    def packed(self, sealed: Sealed, with_stills: bool) -> bytes:
        query = "SELECT zone, t, base, content FROM parts WHERE batch = ? ORDER BY t"
        parts, start = self._run(query, sealed.id), sealed.start

        def observations() -> Iterator[Observation]:
            last = -1.0
            for base, chunk in (part[2:] for part in parts if not part[0]):
                for seen in chunks.decode(chunk):
                    t = round(base + seen.t - start, 3)
                    if t > last and 0 <= t < sealed.about.duration:
                        yield replace(seen, t=(last := t))

        stills = {
            at: (Moment(at, zone), jpeg)
            for zone, t, _, jpeg in parts
            if zone and with_stills and 0 <= (at := round(t - start, 3)) <= sealed.about.duration
        }
        return pack(sealed.about, observations(), dict(stills.values()))

    def remove(self, batch: int, *, lost: bool = False) -> None:
        with self.transaction():
            gone = self._run("DELETE FROM batches WHERE id = ? RETURNING end - start", batch)
            if lost and gone:
                self.set_note("lost", "", str(self.lost_seconds() + gone[0][0]))

    def set_aside(self, batch: int, state: Literal["refused", "held"]) -> None:
        self._run("UPDATE batches SET state = ? WHERE id = ?", state, batch)

    def amend(self, change: Callable[[Provenance], Provenance]) -> None:
        with self.transaction():
            for batch, source in self._run("SELECT id, origin FROM batches"):
                if (new := change(old := Provenance.model_validate_json(source))) != old:
                    self._run(
                        "UPDATE batches SET origin = ? WHERE id = ?", new.model_dump_json(), batch
                    )

    def seconds(self, *states: str) -> float:
        totals = self._run("SELECT state, total(end - start) FROM batches GROUP BY state")
        return float(sum(seconds for state, seconds in totals if state in states))

    def lost_seconds(self) -> float:
        return float(self.note("lost") or 0)

    def size(self) -> int:
        """Of the pages in use, less the notes. The file keeps its free pages for later."""
        pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        [(used,)] = self._run(f"SELECT (page_count - freelist_count) * page_size FROM {pragmas}")
        return int(used - self._run("SELECT total(length(value)) FROM notes")[0][0])

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._db and self._db.in_transaction:
                yield self._db
                return
            try:
                if not self._db:
                    self._db = sqlite3.connect(self._path, LOCK_SECONDS, check_same_thread=False)
                    self._db.executescript(_SCHEMA)
                with self._db as db:
                    db.execute("BEGIN")
                    yield db
            except sqlite3.Error as error:
                raise self._failed(error) from error

    def _failed(self, error: sqlite3.Error) -> GazewayError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        self.close()  # the next use opens it afresh
        if code == sqlite3.SQLITE_BUSY:
            return GazewayError(f"Another agent is using {self._path}.")
        if code in _DAMAGED:
            self._path.replace(aside := self._path.with_name("damaged.db"))
            self._path.with_name("spool.db-wal").unlink(missing_ok=True)
            log.warning("The spool is damaged. It is now %s, and a new one begins.", aside)
        return SpoolError(f"The spool cannot be used: {error}.")

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self.transaction() as db:
            return db.execute(statement, values).fetchall()

    def _begin(
        self, state: str, source: str, start: float, boot: str | None, sha256: str | None = None
    ) -> int:
        row = state, sha256 or secrets.token_hex(32), source, start, start, boot
        added = self._run(
            "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL) RETURNING id", *row
        )
        return int(added[0][0])

    def _add(self, batch: int, t: float, base: float, content: bytes, zone: str = "") -> None:
        self._run("REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", batch, zone, t, base, content)

    def _add_stills(self, batch: int, stills: Stills) -> None:
        for moment, jpeg in stills.items():
            self._add(batch, moment.t, 0, jpeg, moment.zone)

    def _trim(self) -> None:
        """The oldest stills go first: each takes the room of a minute's observations."""
        still = "SELECT rowid FROM parts WHERE zone != '' ORDER BY batch LIMIT 1"
        ended = (
            "SELECT id FROM batches WHERE state IN ('held', 'refused', 'sealed') ORDER BY state, id"
        )
        while self.size() > self.cap_bytes:
            if not self._run(f"DELETE FROM parts WHERE rowid = ({still}) RETURNING 1"):
                if not (oldest := self._run(f"{ended} LIMIT 1")):
                    return
                self.remove(oldest[0][0], lost=True)
