"""What a fleet has said about the files that it imports."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_service.store.tables.base import Base, Json


class StoredConventions(Base):
    """Which column is which, and what each status means, for files with one header."""

    __tablename__ = "conventions"

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True)
    holder: Mapped[str] = mapped_column(primary_key=True)  # what the key was held to, if anything
    header: Mapped[str] = mapped_column(primary_key=True)  # a digest of its titles
    body: Mapped[Json]
