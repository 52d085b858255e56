"""Recordings and events as the API and the webhooks show them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, Self

from sqlalchemy.orm import Session

from gazeway_models.alarms import EVENTS_OF, AlarmType, AlarmVerdict
from gazeway_models.attention.events import EventType
from gazeway_models.dating import Claims, DatedBy
from gazeway_models.vision.belt_side import contradicts
from gazeway_service.schemas import ClipEvent, ClipResult, Schema, wall_time
from gazeway_service.store import ledger, observations, tables, timelines, unsettled
from gazeway_service.store.dating import claims_of
from gazeway_service.store.tables.scores import STRIP
from gazeway_workers.settings import Backend

ReviewStatus = Literal["confirmed", "dismissed", "coached", "disputed"]
DismissalReason = Literal["wrong", "excused", "wrong_driver", "unclear"]
Reason = Literal["withdrawn", "dismissed", "tentative", "erased"]


WITHHELD = (
    "{:g} s of it lie in an erased driver's time, and are held back. If that is a mistake, correct "
    "its time, zone or driver."
)
MISREAD = "It was read for the other seat, and another face sits in the driver's. Send it again."
WRONG_SEAT = (
    "The belt in this vehicle's clips is not that of a driver on the {}: "
    "check `seat` and `mirrored`."
)
CLASH = "For {:g} s its driver is also recorded elsewhere. Both count, so check who drove."


class Alarm(Schema):
    type: AlarmType
    """What the camera claimed."""
    verdict: AlarmVerdict | None
    """What the picture shows, whatever the speed. Null until it has been analysed."""
    reason: str | None
    event_ids: list[str]
    """Those behind it, which may have begun in the clip before. A slow car may have none."""

    @classmethod
    def of(cls, session: Session, row: tables.Recording, kind: AlarmType) -> Self:
        verdict, reason = row.results.alarm_verdict, row.results.alarm_reason
        showing = timelines.showing_in(session, row) if verdict in ("confirmed", "unclear") else []
        ids = [event.id for event in showing if (event.found_type or event.type) in EVENTS_OF[kind]]
        return cls(type=kind, verdict=verdict, reason=reason, event_ids=ids)


class Recording(ClipResult):
    vehicle_id: str | None
    backend: Backend
    dated: bool
    """False if `started_at` is in `doubt`, or only the time of the upload."""
    dated_by: DatedBy | None
    """Where in the file its time was found. Null if it was given."""
    time_zone: str | None
    """That its camera's clock was read in."""
    claims: Claims
    """What each source said of its start."""
    doubt: str | None
    """Why its time is unsure. Until that is settled, no assignment says who drove."""
    withheld_seconds: float
    """They may be an erased driver's, and are neither scored nor shown."""
    clash_seconds: float
    """For which its driver is recorded elsewhere too. Both recordings count."""
    triggered: bool
    alarm: Alarm | None
    sha256: str
    file_name: str | None
    reference: str | None
    """The sender's own."""
    sent_by: str | None
    """The name of the key that sent it."""
    received_at: datetime
    counted_seconds: float | None
    """Its time that counts: less than `duration` if it repeats another clip."""
    video_kept: bool
    rescoring: bool
    """Whether a change is still being worked into these results."""
    interruption: str | None
    """Why a stream was ended by Gazeway and not by its sender. Its results stop there."""
    queue_position: int | None
    """While it is queued: its place among the fleet's clips, from 1."""

    @classmethod
    def of(cls, session: Session, row: tables.Recording, delay: str | None = None) -> Self:
        """`delay` says why no worker takes it."""
        ended, upload, stream = row.ended, row.upload, row.stream
        stints = timelines.stints_of(session, row)
        withheld = round(sum(s.end - s.start for s in stints if s.withheld), 1)
        clash = unsettled.clash_seconds(session, row)
        warnings = [*row.results.warnings, *filter(None, [delay]), *_troubles(row)]
        if observations.has_erased(row):
            warnings = warnings if row.shows_driver else []  # they would blame the camera
            warnings.append("The time in it that was an erased driver's is left out.")
        if withheld:
            warnings = [*_troubles(row), WITHHELD.format(withheld)]
        if row.misread:
            warnings = [MISREAD]
        if clash:
            warnings.append(CLASH.format(clash))
        done = 0.99 * upload.segments_done / (upload.segments or 1) if upload else 0
        driver_id = row.named_driver or timelines.sole_driver(stints)
        derived = {
            "driver_id": driver_id or None,
            "vehicle_id": row.vehicle_id or None,
            "progress": 1.0 if ended else round(done, 2),
            "started_at": wall_time(row.started_at),
            "received_at": wall_time(row.created_at),
            "warnings": warnings,
            "alarm": row.alarm and Alarm.of(session, row, row.alarm),
            "claims": claims_of(row),
            "withheld_seconds": withheld,
            "clash_seconds": clash,
            "queue_position": ledger.place_of(session, row) if row.status == "queued" else None,
            "error": row.error if row.state == "failed" else None,
            "interruption": stream and stream.interruption,
            "video_kept": ended and row.video is not None,
            "rescoring": row.scored and row.stale > 0,
        }
        of_results = cls.model_fields.keys() & tables.Results.__table__.c.keys()
        results = {name: getattr(row.results, name) for name in of_results}
        return cls.model_validate(_with_columns(cls, row, results | derived))


def _troubles(row: tables.Recording) -> Iterator[str]:
    if (stream := row.stream) and stream.failed_frames:
        yield f"An error on the server cost {stream.failed_frames} of its frames."
    if stream and stream.interruption and not row.error:
        yield f"The stream was cut short. {stream.interruption}"
    if row.error and row.scored:
        yield row.error
    if contradicts(row.belt_side, row.seat, row.mirrored):
        yield WRONG_SEAT.format(row.seat)
    if row.doubt:
        yield row.doubt
    elif row.unzoned and row.dated_by != "gps":
        hours = claims_of(row).guessed_offset / 3600
        zone = f"UTC{hours:+g}" if hours else "UTC"
        yield f"Its camera's clock was read as {zone}. Set the vehicle's `time_zone`."
    elif not (row.dated or row.named_driver or row.erased):
        yield "It has no `started_at`, so no assignment can say who drove."


class Review(Schema):
    status: ReviewStatus
    reason: DismissalReason | None
    type: EventType | None
    """What the event really was."""
    note: str | None
    """For managers. It is null wherever a driver reads."""
    answer: str | None
    """To the driver."""
    statement: str | None
    """The driver's own words."""
    by: str
    """The name of the key that made it, or `driver's link`."""
    at: datetime


class Position(Schema):
    latitude: float
    longitude: float


class PastReview(Review):
    id: str
    driver_id: str | None
    """Whose event it was at the time."""
    undone_at: datetime | None
    undone_by: str | None

    @classmethod
    def of(cls, row: tables.StoredReview) -> Self:
        times = {"at": wall_time(row.at), "undone_at": row.undone_at and wall_time(row.undone_at)}
        derived: dict[str, object] = {"driver_id": row.driver_id or None, **times}
        return cls.model_validate(_with_columns(cls, row, derived))


class Retraction(Schema):
    """An event stands no longer. This says nothing of whose it was, or what."""

    id: str
    version: int
    reason: Reason
    withdrawn: bool
    updated_at: datetime

    @classmethod
    def of(cls, row: tables.StoredEvent | tables.ErasedEvent) -> Self:
        reason: Reason
        if isinstance(row, tables.ErasedEvent):
            reason, at = "erased", row.created_at
        else:
            reason = "withdrawn" if row.withdrawn else "tentative" if row.tentative else "dismissed"
            at = row.updated_at
        gone = reason in ("erased", "withdrawn")
        version = row.position or 0
        return cls(
            id=row.id, version=version, reason=reason, withdrawn=gone, updated_at=wall_time(at)
        )


class Event(ClipEvent):
    recording_id: str | None
    driver_id: str | None
    """Null if nobody is assigned to its time."""
    vehicle_id: str | None
    assignment_id: str | None
    reference: str | None
    """Of that rental or shift."""
    started_at: datetime
    ended_at: datetime
    updated_at: datetime
    version: int
    """Rises with each change. In quotes, it is the ETag that a verdict sends as `If-Match`."""
    basis: Literal["ranked", "provisional", "triggered"]
    """The kind of time that it lies in. A driver needs enough `ranked` time to get a rank."""
    counted: bool
    """False for the copy in a recording that repeats another."""
    withdrawn: bool
    """It no longer holds, after rescoring or the deletion of its recording."""
    position: Position | None
    """Where it began, for a fleet with `positions` on."""
    found_type: EventType | None
    """What the analysis took it for, if a reviewer has corrected its `type`."""
    added_by: str | None
    """The reviewer who added it, if no analysis found it."""
    review: Review | None
    evidence: dict[str, str]
    """The paths of its `still` and `clip`, while they are kept."""
    strip: str | None
    """The path of its frames from before to after, with the gaze and the lids, likewise."""

    @classmethod
    def of(cls, row: tables.StoredEvent) -> Self:
        review = row.reviewed_at and {
            "status": row.review,
            "reason": row.review_reason,
            "type": row.review_type,
            "note": row.review_note,
            "answer": row.review_answer,
            "statement": row.review_statement,
            "by": row.reviewed_by,
            "at": wall_time(row.reviewed_at),
        }
        derived: dict[str, object] = {
            "driver_id": row.driver_id or None,
            "vehicle_id": row.vehicle_id or None,
            "speed_known": row.speed_kmh is not None,
            "started_at": wall_time(row.at),
            "ended_at": wall_time(row.until),
            "updated_at": wall_time(row.updated_at),
            "position": None if row.latitude is None else _with_columns(Position, row, {}),
            "version": row.position or 0,
            "review": review,
            "evidence": {
                kind: f"/events/{row.id}/{kind}" for kind in row.evidence if kind != STRIP
            },
            "strip": f"/events/{row.id}/strip" if STRIP in row.evidence else None,
        }
        return cls.model_validate(_with_columns(cls, row, derived))


def _with_columns(
    shape: type[Schema], row: object, derived: dict[str, object]
) -> dict[str, object]:
    return {name: getattr(row, name) for name in shape.model_fields.keys() - derived} | derived
