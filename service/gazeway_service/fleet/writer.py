"""The one writer of events and tallies, for uploads and live streams alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import behaviour_of
from gazeway_models.attention.tally import Tally
from gazeway_models.lessons import Traits
from gazeway_service.fleet import reviews
from gazeway_service.schemas import event_values
from gazeway_service.store import (
    blocks,
    events,
    fleets,
    motion,
    repeats,
    timelines,
    unsettled,
    watches,
)
from gazeway_service.store.minutes import TALLY_SECONDS
from gazeway_service.store.tables import Recording, StoredEvent, StoredTally, new_id, unindexed
from gazeway_service.store.timelines import Period, Stint


@dataclass(frozen=True)
class Finding:
    """An event in the recording where it starts."""

    recording_id: str
    detection: Detection  # in that recording's seconds
    basis: str
    counted: bool = True
    traits: Traits | None = None
    held_by: str | None = None  # the wrong event that it is like


@dataclass(frozen=True)
class Minute:
    """At most a minute of one stint, in its recording's seconds."""

    start: float
    end: float
    basis: str
    tally: Tally


def minutes_in(start: float, end: float) -> Iterator[Period]:
    for at in np.arange(start, end - 4e-4, TALLY_SECONDS).tolist():
        yield at, min(at + TALLY_SECONDS, end)


def tally_columns(tally: Tally) -> dict[str, Any]:
    figures = {name: round(value, 3) for name, value in tally.figures.items() if value}
    return {**vars(tally), "figures": figures}


class Writer:
    """Lays results over the recordings' stints."""

    def __init__(self, session: Session, recordings: Sequence[Recording]) -> None:
        self._session = session
        self._recordings = {recording.id: recording for recording in recordings}
        self.stints = timelines.stints_by_recording(session, recordings)

    def write_minutes(
        self,
        recording: Recording,
        minutes: Iterable[Minute],
        since: float | None = None,
        rank: bool = False,
    ) -> None:
        """In place of all its tallies, or of a stream's from a time on, which it may `rank` yet."""
        session, origin = self._session, recording.started_at
        blocks.drop_tallies(session, recording, 0 if since is None else round(origin + since, 3))
        if since is None:
            watches.touch_around(session, recording)
            drove = (stint.driver_id for stint in self.stints[recording.id])
            fleets.end_retirement(session, recording, drove)
        for minute in minutes:
            start, end = round(origin + minute.start, 3), round(origin + minute.end, 3)
            stint = self._stint(recording, (minute.start + minute.end) / 2)
            if end > start and not stint.erased:
                owner = _owner(recording, stint) | {"start": start, "end": end}
                session.add(StoredTally(**owner, **tally_columns(minute.tally), basis=minute.basis))
                if since is None or rank:
                    blocks.touch(
                        session, recording.fleet_id, stint.driver_id, start, end, minute.basis
                    )
        unsettled.note_clashes(session, recording, round(origin + (since or 0), 3))

    def write_events(self, findings: Iterable[Finding]) -> list[StoredEvent]:
        """Makes the recordings' events those found. Returns the new ones."""
        theirs = select(StoredEvent).where(StoredEvent.recording_id.in_(self._recordings))
        rows = self._session.scalars(theirs).all()
        stored, added = ([row for row in rows if bool(row.added_by) == by] for by in (False, True))
        found = [values for finding in findings if (values := self._values(finding))]
        for row in added:  # a reviewer's stands, in place of any that is now found there
            stint = self._stint(self._recordings[row.recording_id or ""], row.start)
            events.change(
                self._session,
                row,
                driver_id=stint.driver_id,
                withdrawn=stint.erased,
                **stint.booking,
            )
        taken = _match(added, found)
        found = [values for index, values in enumerate(found) if index not in taken]
        matched = _match(stored, found)
        new, changes = [], []
        for index, values in enumerate(found):
            event, recording = matched.get(index), self._recordings[values["recording_id"]]
            # Before anything changes, so that each review still lies on the time that it judged.
            judged = None
            if values["counted"] and (event is None or (event.withdrawn and not event.review)):
                judged = reviews.last_judged(self._session, StoredEvent(**values), recording)
            if judged:
                values |= events.verdict_for(self._session, judged, values["driver_id"])
            if event is None:
                new.append(event := StoredEvent(id=new_id(), evidence=[]))
            changes.append((event, values, judged))
        for row in set(stored) - set(matched.values()):
            events.change(self._session, row, withdrawn=True, held_by=None)
        for event, values, judged in changes:
            if event.review or judged:  # a person has decided this one
                values["held_by"] = None
            event.traits = values.pop("traits")  # which the feed does not show
            events.change(self._session, event, withdrawn=bool(values["held_by"]), **values)
            self._session.add(event)
            if judged:
                reviews.share_history(self._session, judged, event)
        return new

    def reattribute(self, recording: Recording) -> None:
        """Follows the assignments with no new analysis: a cut minute is shared out by time."""
        origin, minutes = recording.started_at, []
        for row in self._session.scalars(select(StoredTally).filter_by(recording_id=recording.id)):
            whole = Tally(row.moving, row.observed, row.off_road, row.figures, row.unknown_speed)
            for stint in self.stints[recording.id]:
                start, end = max(stint.start, row.start - origin), min(stint.end, row.end - origin)
                if end > start:
                    minutes.append(Minute(start, end, row.basis, Tally()))
                    minutes[-1].tally.add(whole, (end - start) / (row.end - row.start))
        self.write_minutes(recording, minutes)
        events.follow_stints(self._session, recording)

    def adopt(self, recording: Recording) -> None:
        """For one that begins to count: the events that its file had as another recording.

        They keep their ids and reviews, so that nobody judges them twice or is told of them again.
        """
        rows, session = StoredEvent, self._session
        copies = select(Recording.id).where(
            repeats.copies_of(recording), Recording.id != recording.id
        )
        orphans = select(rows).filter_by(fleet_id=recording.fleet_id, file_sha256=recording.sha256)
        if recording.source not in repeats.FOOTAGE:
            orphans = orphans.where(unindexed(rows.vehicle_id) == recording.vehicle_id)
        displaced = select(rows).where(rows.recording_id.in_(copies), rows.counted)
        for event in [*session.scalars(orphans), *session.scalars(displaced)]:
            if recording.video and not recording.scored:  # they may show the wrong seat
                events.drop_evidence(session, event_id=event.id)
            event.file_sha256 = None
            at = round(recording.started_at + event.start, 3)
            events.change(session, event, recording_id=recording.id, at=at)

    def _stint(self, recording: Recording, t: float) -> Stint:
        return timelines.stint_at(self.stints[recording.id], t)

    def _values(self, finding: Finding) -> dict[str, Any] | None:
        recording, detection = self._recordings[finding.recording_id], finding.detection
        if (stint := self._stint(recording, round(detection.start, 3))).erased:
            return None
        return {
            **_owner(recording, stint),
            **stint.booking,
            **event_values(detection),
            **motion.position_at(recording, detection.start),
            "at": round(recording.started_at + detection.start, 3),
            "seconds": round(detection.seconds, 3),
            "basis": finding.basis,
            "counted": finding.counted,
            "traits": finding.traits and finding.traits.model_dump(mode="json"),
            "held_by": finding.held_by,
        }


def _owner(recording: Recording, stint: Stint) -> dict[str, Any]:
    where = {"fleet_id": recording.fleet_id, "vehicle_id": recording.vehicle_id}
    return where | {"recording_id": recording.id, "driver_id": stint.driver_id}


def _match(
    stored: Sequence[StoredEvent], found: Sequence[dict[str, Any]]
) -> dict[int, StoredEvent]:
    """An event keeps its id if it is the same behaviour and overlaps in time.

    One with a review wins when two have merged, so that a person's decision stands.
    """
    starts, ends = np.array([row.at for row in stored]), np.array([row.until for row in stored])
    pairs = []
    for index, values in enumerate(found):
        end = values["at"] + values["end"] - values["start"]
        overlaps = np.minimum(ends, end) - np.maximum(starts, values["at"])
        for at in np.flatnonzero(overlaps > 0.001).tolist():
            if _same_kind(row := stored[at], values):
                rank = not row.withdrawn, row.review is not None, overlaps[at]
                pairs.append((rank, index, row))
    matched: dict[int, StoredEvent] = {}
    left = set(stored)
    for _, index, row in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if index not in matched and row in left:
            matched[index] = row
            left.remove(row)
    return matched


def _same_kind(row: StoredEvent, values: dict[str, Any]) -> bool:
    if (row.behaviour, row.counted) != (behaviour_of(values["type"]), values["counted"]):
        return False
    return row.counted or row.recording_id == values["recording_id"]
