"""The one owner of where a recording stands.

    queued     an upload waits for its survey
    watching   workers watch its segments
    live       a stream is under way, in place of those two
    observed   its observations are all in; a table or a batch begins here
    checking   its first analysis found a marginal event, whose seconds get a second look
    checked    as `observed`, with that look behind it
    scored     its results are stored, and its pictures are being cut
    done
    failing    from any of the above; its video is being set aside for a retry
    failed

From `observed` on, a change to anything that its results rest on makes it stale, and the scorer
takes it again. If that meets an error, it stays stale, and is tried again.
"""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Double,
    and_,
    bindparam,
    delete,
    exists,
    func,
    or_,
    select,
    update,
)
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.store import erasures, ledger, observations, repeats, timelines
from gazeway_service.store.tables import (
    Chunk,
    Job,
    Recording,
    Results,
    Retained,
    StoredLook,
    unindexed,
)
from gazeway_service.store.tables.timeline import OBSERVED, State
from gazeway_service.store.timelines import JOIN_GAP

NEARBY = 300.0  # seconds within which one recording can change the results of another
RETRY_SECONDS = 10.0  # after an error in the scorer


def mark_surveyed(recording: Recording, duration: float, shows_driver: bool) -> None:
    recording.state = "watching"
    extend(recording, duration, shows_driver)


def extend(recording: Recording, duration: float, shows_driver: bool) -> None:
    recording.duration, recording.ended_at = duration, recording.started_at + duration
    recording.shows_driver = shows_driver


def mark_observed(session: Session, recording: Recording) -> None:
    """Its time and length are known by now, and so is any erased time in it."""
    corrected = recording.withheld is not None
    erasures.withhold(session, recording)
    sure = [] if recording.unzoned or corrected else timelines.withheld_in(session, recording)
    erasures.mark(recording, sure)
    if sure:
        erasures.stop_withholding(recording)
    _hand_to_scorer(session, recording, "observed")


def _hand_to_scorer(session: Session, recording: Recording, state: State) -> None:
    observations.cut_erased(session, recording)
    recording.state = state
    if recording.source == "calibration":
        recording.stale = 1
    else:  # the scorer decides how far back a newcomer changes anything
        rescore_around(session, recording, -JOIN_GAP)


def reopen(recording: Recording) -> None:
    """One that was withheld from the start gets its second look and its evidence after all."""
    if recording.state == "done" and recording.video:
        recording.state = "observed"


def begin_second_look(recording: Recording) -> None:
    """It leaves its trip as if a segment were missing, so nothing is scored from the first look."""
    recording.state, recording.stale = "checking", 0
    void_scoring(recording)


def advance_second_look(session: Session, recording: Recording) -> None:
    """For the end of each of its jobs, whether that gave a result or not."""
    if session.scalar(select(exists().where(Job.recording_id == recording.id))):
        observations.cut_erased(session, recording)
    else:
        _hand_to_scorer(session, recording, "checked")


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
    recording.state = recording.state if recording.scored else "scored"
    recording.revision, recording.error, recording.failed_at = recording.revision + 1, None, None
    catch_up(recording, changes)
    recording.learned_from |= not recording.stale


def miss_scoring(session: Session, recording: Recording) -> None:
    """Results that it has stand until a try succeeds. One that has none fails at its second."""
    if recording.failed_at and not recording.scored:
        fail(session, recording, "It could not be scored; the log has the details.")
    else:
        recording.failed_at = time.time()
        recording.error = "A change could not be applied yet, and will be tried again."


def due_for_scoring() -> ColumnElement[bool]:
    rested = func.coalesce(Recording.failed_at, 0) <= time.time() - RETRY_SECONDS
    return and_(Recording.stale > 0, Recording.is_in(OBSERVED), rested)


def catch_up(recording: Recording, changes: int) -> None:
    recording.stale -= changes


def finished() -> ColumnElement[bool]:
    """Those that wait only for `end`."""
    idle = ~exists().where(Job.recording_id == Recording.id)
    return Recording.state.in_(("scored", "failing")) & idle


def end(session: Session, recording: Recording) -> None:
    recording.state = "failed" if recording.state == "failing" else "done"
    # With no video, the observations are all that a retry has.
    if recording.source == "calibration" or (recording.state == "failed" and recording.upload):
        session.execute(delete(Chunk).where(Chunk.recording_id == recording.id))


def fail(session: Session, recording: Recording, error: str) -> None:
    """It ends as `failed` a moment later, as every recording does."""
    recording.state, recording.stale = "failing", 0
    recording.error, recording.failed_at = error, time.time()
    if recording.alarm:  # so that somebody watches it
        recording.results.alarm_verdict = "unclear"
        recording.results.alarm_reason = "The clip could not be analysed."
    session.execute(delete(Job).where(Job.recording_id == recording.id))


def retry(session: Session, recording: Recording, estimator: str) -> None:
    """From its video or, for a stream or table that could not be scored, its observations."""
    if recording.status != "failed":
        raise ConflictError(f"Only a failed recording can be retried; this is {recording.status}.")
    if (upload := recording.upload) and upload.video:
        recording.estimator, recording.retained = estimator, "all"
        _enqueue(session, recording)
    elif not upload and recording.duration and recording.rescorable:
        mark_observed(session, recording)
    else:
        raise ConflictError("Its video is not kept any more, so send it again.")
    recording.error = recording.failed_at = None


def start_over(session: Session, recording: Recording) -> None:
    """For an upload that is not scored yet, and is to be read otherwise. A failed one waits."""
    if recording.state not in ("failing", "failed"):
        for table in (Job, Chunk, StoredLook):
            session.execute(delete(table).filter_by(recording_id=recording.id))
        void_scoring(recording)
        _enqueue(session, recording)


def _enqueue(session: Session, recording: Recording) -> None:
    assert recording.upload
    recording.state, recording.stale = "queued", 0
    recording.upload.segments = recording.upload.segments_done = 0
    ledger.enqueue(session, recording)


def expire(recording: Recording, retained: Retained) -> None:
    recording.retained = retained


def void_scoring(recording: Recording) -> None:
    """For a change to its place on the timeline, or to its observations."""
    recording.revision, recording.learned_from = recording.revision + 1, False


def rescore(session: Session, *conditions: ColumnElement[bool], relearn: bool = False) -> None:
    change = update(Recording).where(Recording.is_in(OBSERVED), Recording.source != "calibration")
    change = change.where(Recording.retained == "all", *conditions)
    session.execute(change.values(_STALE | (_UNLEARNED if relearn else {})))


def rescore_around(session: Session, recording: Recording, back: float = NEARBY) -> None:
    """It, and all that it adjoins, overlaps or repeats. One statement each, for their indexes."""
    copies = repeats.copies_of(recording)
    if not recording.scored:  # a newcomer can only displace the copy that counts
        copies &= Recording.results.has(Results.counted_seconds > 0)
    related = [Recording.id == recording.id, copies]
    if recording.dated:
        near = timelines.during(recording.started_at - back, recording.ended_at + NEARBY)
        related.append(timelines.same_timeline(recording) & near)
    for condition in related:
        rescore(session, condition)


def reassign(session: Session, fleet_id: str, changes: Sequence[dict[str, Any]]) -> None:
    """Each `driver` has gained or lost a `vehicle` from `first` to `last`.

    This reaches streams under way and expired recordings too, whose results are moved as they are.
    """
    first, last = (bindparam(name, type_=Double) for name in ("first", "last"))
    change = update(Recording).values(_STALE | _UNLEARNED).where(timelines.drives(fleet_id))
    # Not `IN`, which a statement that is run for many rows cannot have.
    change = change.where(or_(*(unindexed(Recording.state) == s for s in (*OBSERVED, "live"))))
    change = change.where(timelines.during(first - NEARBY, last + NEARBY))
    session.flush()
    for column, name in ((Recording.vehicle_id, "vehicle"), (Recording.named_driver, "driver")):
        session.connection().execute(change.where(column == bindparam(name)), changes)


_STALE: dict[str, Any] = {"stale": Recording.stale + 1}
_UNLEARNED = {"learned_from": False}
