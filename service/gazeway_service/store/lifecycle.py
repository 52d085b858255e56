"""The one owner of where a recording stands.

    queued ─► processing ─► observed ─► scored ─► done        a stream begins as `live`, and a
       └──────────┴────────────┴──────► failed ─► (retry)     table as observed

An upload whose first analysis accuses anyone goes back from observed, once, for a second look.

A change to anything that its results rest on makes it stale, and the scorer takes it again.
"""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, bindparam, delete, exists, or_, select, update
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.store import erasures, ledger, observations, timelines
from gazeway_service.store.tables import Chunk, Job, Recording, Results, Retained, unindexed
from gazeway_service.store.timelines import JOIN_GAP

NEARBY = 300.0  # seconds within which one recording can change the results of another


def mark_surveyed(recording: Recording, duration: float, shows_driver: bool) -> None:
    recording.status = "processing"
    extend(recording, duration, shows_driver)


def extend(recording: Recording, duration: float, shows_driver: bool) -> None:
    recording.duration, recording.ended_at = duration, recording.started_at + duration
    recording.shows_driver = shows_driver


def mark_observed(session: Session, recording: Recording) -> None:
    erasures.mark(recording, erasures.in_period(session, recording))  # its time is known by now
    observations.cut_erased(session, recording)
    recording.status, recording.observed = "processing", True
    if recording.source == "calibration":
        recording.stale = 1
    else:  # the scorer decides how far back a newcomer changes anything
        rescore_around(session, recording, -JOIN_GAP if not recording.scored else NEARBY)


def begin_second_look(recording: Recording) -> None:
    """It leaves its trip as if a segment were missing, so nothing is scored from the first look."""
    assert recording.upload
    recording.upload.looked_again, recording.observed, recording.stale = True, False, 0
    void_scoring(recording)


def advance_second_look(session: Session, recording: Recording) -> None:
    """For the end of each of its jobs, whether that gave a result or not."""
    if session.scalar(select(exists().where(Job.recording_id == recording.id))):
        observations.cut_erased(session, recording)
    else:
        mark_observed(session, recording)


def end_stream(session: Session, recording: Recording, interruption: str | None) -> None:
    """From here on it is like an upload whose observations are all in."""
    assert recording.stream
    recording.stream.interruption = interruption
    if recording.duration:
        mark_observed(session, recording)
    else:
        fail(session, recording, interruption or "No video arrived.")


def mark_scored(recording: Recording, changes: int) -> None:
    """`changes` is how stale it was when it was read. Those made since then remain."""
    recording.scored, recording.revision = True, recording.revision + 1
    catch_up(recording, changes)
    recording.learned_from |= not recording.stale


def catch_up(recording: Recording, changes: int) -> None:
    recording.stale -= changes


def finished() -> ColumnElement[bool]:
    """Those that wait only for `end`."""
    return and_(
        Recording.status == "processing",
        or_(Recording.scored, Recording.error.is_not(None)),
        ~exists().where(Job.recording_id == Recording.id),
    )


def end(session: Session, recording: Recording) -> None:
    recording.status = "failed" if recording.error else "done"
    # With no video, the observations are all that a retry has.
    if recording.source == "calibration" or (recording.error and recording.upload):
        session.execute(delete(Chunk).where(Chunk.recording_id == recording.id))


def fail(session: Session, recording: Recording, error: str) -> None:
    """It ends as `failed` a moment later, as every recording does."""
    recording.error, recording.status, recording.failed_at = error, "processing", time.time()
    recording.observed, recording.stale = False, 0
    session.execute(delete(Job).where(Job.recording_id == recording.id))


def retry(session: Session, recording: Recording, estimator: str) -> None:
    """From its video or, for a stream or table that could not be scored, its observations."""
    if recording.status != "failed":
        raise ConflictError(f"Only a failed recording can be retried; this is {recording.status}.")
    if (upload := recording.upload) and upload.video:
        recording.status, recording.estimator, recording.retained = "queued", estimator, "all"
        upload.segments, upload.segments_done, upload.looked_again = 0, 0, False
        ledger.enqueue(session, recording)
    elif not upload and recording.duration and recording.rescorable:
        mark_observed(session, recording)
    else:
        raise ConflictError("Its video is not kept any more, so send it again.")
    recording.error = recording.failed_at = None


def expire(recording: Recording, retained: Retained) -> None:
    recording.retained = retained


def void_scoring(recording: Recording) -> None:
    """For a change to its place on the timeline, or to its observations."""
    recording.revision, recording.learned_from = recording.revision + 1, False


def rescore(session: Session, *conditions: ColumnElement[bool], relearn: bool = False) -> None:
    change = update(Recording).where(Recording.observed, Recording.source != "calibration")
    change = change.where(Recording.retained == "all", *conditions)
    session.execute(change.values(_STALE | (_UNLEARNED if relearn else {})))


def rescore_around(session: Session, recording: Recording, back: float = NEARBY) -> None:
    """It, and all that it adjoins, overlaps or repeats. One statement each, for their indexes."""
    twins = timelines.twins_of(recording)
    if not recording.scored:  # a newcomer can only displace the twin that counts
        twins &= Recording.results.has(Results.counted_seconds > 0)
    related = [Recording.id == recording.id, twins]
    if recording.dated:
        period = recording.started_at - NEARBY, recording.ended_at + NEARBY
        drivers = {stint.driver_id for stint in timelines.stints_of(session, recording)}
        onward = timelines.during(recording.started_at - back, period[1])
        related.append(timelines.same_timeline(recording) & onward)
        elsewhere = unindexed(Recording.vehicle_id) != recording.vehicle_id
        related.append(timelines.driven_by(recording.fleet_id, drivers, period) & elsewhere)
    for condition in related:
        rescore(session, condition)


def reassign(session: Session, fleet_id: str, changes: Sequence[dict[str, Any]]) -> None:
    """Each `driver` has gained or lost a `vehicle` from `first` to `last`.

    This reaches streams under way and expired recordings too, whose results are moved as they are.
    """
    first, last = (bindparam(name, type_=Double) for name in ("first", "last"))
    change = update(Recording).values(_STALE | _UNLEARNED).where(timelines.drives(fleet_id))
    change = change.where(Recording.observed | (Recording.status == "live"))
    change = change.where(timelines.during(first - NEARBY, last + NEARBY))
    session.flush()
    for column, name in ((Recording.vehicle_id, "vehicle"), (Recording.named_driver, "driver")):
        session.connection().execute(change.where(column == bindparam(name)), changes)


_STALE: dict[str, Any] = {"stale": Recording.stale + 1}
_UNLEARNED = {"learned_from": False}
