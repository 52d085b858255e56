"""Recordings and events as the API and the webhooks show them."""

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
    interruption: str | None
    """Why a stream was ended by Gazeway and not by its sender. Its results stop there."""
    queue_position: int | None
    """While it is queued: its place among the fleet's clips, from 1."""

    @classmethod
    def of(cls, row: tables.Recording, place: int | None = None, delay: str | None = None) -> Self:
        """`delay` says why no worker takes it."""
        ended = row.status in ("done", "failed")
        warnings = [*row.warnings, *filter(None, [delay])]
        if row.failed_frames:
            warnings.append(f"An error on the server cost {row.failed_frames} of its frames.")
        if row.interruption and not row.error:
            warnings.append(f"The stream was cut short. {row.interruption}")
        derived = {
            "progress": 1.0 if ended else round(0.99 * row.segments_done / (row.segments or 1), 2),
            "started_at": wall_time(row.started_at),
            "vehicle_id": row.vehicle_id or None,
            "warnings": warnings,
            "queue_position": place,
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
