"""The parts of a file that is still arriving. Each is trash from the start, due in a day."""

import time
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from gazeway_service.store.tables import Trash

ABANDONED_SECONDS = 86400.0  # after which an upload that was never accepted is deleted
MAX_UNFINISHED = 64  # files of one key, which bounds what it can leave in the store


@dataclass(frozen=True)
class Parts:
    fleet_id: str
    key_id: str
    sha256: str

    def stored(self, session: Session) -> tuple[list[str], int]:
        """The blobs that follow one another from the file's start, and their length."""
        found = session.scalars(select(Trash.blob).where(*self._under(self._prefix)))
        by_start = {int(blob.split("-")[-2]): blob for blob in found}
        blobs, end = [], 0
        while blob := by_start.get(end):
            blobs.append(blob)
            end = int(blob.rpartition("-")[2])
        return blobs, end

    def blob(self, start: int, end: int) -> str:
        return f"{self._prefix}{start}-{end}"

    def reserve(self, session: Session, blob: str) -> None:
        session.merge(
            Trash(fleet_id=self.fleet_id, blob=blob, due_at=time.time() + ABANDONED_SECONDS)
        )

    def make_room(self, session: Session) -> None:
        firsts = select(Trash.blob).where(*self._under(f"parts/{self.key_id}-%-0-"))
        for blob in session.scalars(firsts.order_by(Trash.due_at.desc()).offset(MAX_UNFINISHED)):
            Parts(self.fleet_id, self.key_id, blob.split("-")[-3]).discard(session)

    def discard(self, session: Session, blob: str = "") -> None:
        """One, or all."""
        which = [Trash.blob == blob] if blob else self._under(self._prefix)
        session.execute(update(Trash).where(*which).values(due_at=0))

    @property
    def _prefix(self) -> str:
        return f"parts/{self.key_id}-{self.sha256}-"

    def _under(self, prefix: str) -> list[ColumnElement[bool]]:
        return [Trash.blob.like(f"{prefix}%"), Trash.due_at > time.time() + 60]
