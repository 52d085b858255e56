"""Talks with drivers."""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from gazeway_service.store.tables.base import Base, WithId


class Coaching(WithId, Base):
    __tablename__ = "coachings"
    __table_args__ = (Index(None, "fleet_id", "driver_id", "created_at"),)

    driver_id: Mapped[str]
    by: Mapped[str]  # the key's name
    note: Mapped[str]
    event_ids: Mapped[list[str]]
    types: Mapped[list[str]]  # of those events, which retention may delete
