"""What the large model has made of a camera's pictures."""

import time

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_service.store.tables.base import Base, Json, OfFleet, of_recording


class StoredLook(OfFleet, Base):
    """The features of one picture of a driver. It belongs to its moment, as a still does."""

    __tablename__ = "looks"
    __table_args__ = (
        Index(None, "fleet_id", "sender", "used_at"),
        Index(None, "fleet_id", "created_at"),
    )

    recording_id: Mapped[str] = of_recording(primary_key=True)
    t: Mapped[float] = mapped_column(primary_key=True)
    sender: Mapped[str]  # whose camera took it, as in the ledger
    created_at: Mapped[float] = mapped_column(default=time.time)
    used_at: Mapped[float]
    surveyed: Mapped[bool]  # rather than found in one of the segments
    accuses: Mapped[bool]  # then it is kept to compare events by, also when it is long unused
    edition: Mapped[str]
    verdicts: Mapped[Json]
    calm: Mapped[Json]  # the memory's, when the picture joined it
    features: Mapped[bytes]
