"""Recordings and events as the API and the webhooks show them."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, Self

from gazeway_service.shapes import ClipEvent, ClipResult, Shape, wall_time
from gazeway_service.store import tables
from gazeway_workers.settings import Backend

ReviewStatus = Literal["confirmed", "dismissed", "coached"]


class Recording(ClipResult):
    vehicle_id: str | None
    backend: Backend
    dated: bool
    """False if `started_at` is only the time of the upload."""
    triggered: bool
    sha256: str
    counted_seconds: float | None
    """Its time that counts for the driver: less than `duration` if it repeats another clip."""
    video_kept: bool
    rescoring: bool
    """Whether a change is still being worked into these results."""

    @classmethod
    def of(cls, row: tables.Recording, running: Collection[str] | None = None) -> Self:
        """`running` holds the estimators that have a worker, where that is known."""
        ended = row.status in ("done", "failed")
        warnings = row.warnings
        if not ended and running is not None and row.estimator not in running:
            warnings = [*warnings, f"Waiting for a worker that runs `{row.estimator}`."]
        derived = {
            "progress": 1.0 if ended else round(0.99 * row.segments_done / (row.segments or 1), 2),
            "started_at": wall_time(row.started_at),
            "vehicle_id": row.vehicle_id or None,
            "warnings": warnings,
            "error": row.error if ended else None,
            "video_kept": ended and row.video is not None,
            "rescoring": row.scored and row.stale > 0,
        }
        return cls.model_validate(_with_columns(cls, row, derived))


class Review(Shape):
    status: ReviewStatus
    note: str | None
    by: str
    """The name of the key that made it."""
    at: datetime


class Event(ClipEvent):
    recording_id: str | None
    driver_id: str
    vehicle_id: str | None
    started_at: datetime
    ended_at: datetime
    updated_at: datetime
    basis: Literal["ranked", "provisional", "triggered"]
    """Only `ranked` events reach the ranking."""
    counted: bool
    """False for the copy in a recording that repeats another."""
    withdrawn: bool
    """It no longer holds, after rescoring or the deletion of its recording."""
    review: Review | None
    evidence: dict[str, str]
    """The paths of its `still` and `clip`, while they are kept."""

    @classmethod
    def of(cls, row: tables.Event) -> Self:
        review = row.reviewed_at and {
            "status": row.review,
            "note": row.review_note,
            "by": row.reviewed_by,
            "at": wall_time(row.reviewed_at),
        }
        derived: dict[str, object] = {
            "vehicle_id": row.vehicle_id or None,
            "speed_known": row.speed_kmh is not None,
            "started_at": wall_time(row.at),
            "ended_at": wall_time(row.at + row.end - row.start),
            "updated_at": wall_time(row.updated_at),
            "review": review,
            "evidence": {kind: f"/events/{row.id}/{kind}" for kind in row.evidence},
        }
        return cls.model_validate(_with_columns(cls, row, derived))


def _with_columns(shape: type[Shape], row: object, derived: dict[str, object]) -> dict[str, object]:
    return {name: getattr(row, name) for name in shape.model_fields.keys() - derived} | derived
