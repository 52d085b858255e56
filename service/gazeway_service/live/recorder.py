"""Saves a stream as it goes. When it ends, it is scored again as a whole, like an upload."""

import logging
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.spans import NO_FRAMES, Span, within
from gazeway_models.attention.tally import Tally, count_up
from gazeway_models.files.speeds import Speeds
from gazeway_models.observation import Box
from gazeway_models.zones.fit import Fit
from gazeway_service.pipeline.outcomes import tally_columns
from gazeway_service.shapes import event_values
from gazeway_service.store import events, outbox, profiles, recordings, standings, tables, views
from gazeway_service.store.database import Database
from gazeway_service.store.fleets import Rules
from gazeway_service.store.observations import pack
from gazeway_service.store.tables import Chunk, Recording, new_id
from gazeway_workers.video.evidence import evidence_from

MINUTE = standings.TALLY_SECONDS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """A copy of the stream's state, to be saved in another thread."""

    spans: list[Span]  # since the last save
    glances: list[Glance]
    events: list[Detection]
    fit: Fit
    speeds: Speeds | None
    started_at: float
    driver: Box | None
    pictures: list[tuple[float, bytes]]  # the last few seconds, as JPEG
    last: bool
    failed_frames: int = 0
    interruption: str | None = None


@dataclass
class _Saved:
    """Changed only once a transaction has committed."""

    spans: list[Span] = field(default_factory=list)  # of the minute under way
    before: Tally = field(default_factory=Tally)  # the whole minutes
    zone_seconds: dict[str, float] = field(default_factory=dict)
    fit: Fit | None = None
    events: dict[tuple[float, str], tuple[str, Detection]] = field(default_factory=dict)


class Recorder:
    def __init__(self, database: Database, recording: Recording, rules: Rules) -> None:
        self._database, self._rules = database, rules
        self._fleet_id, self._id = recording.fleet_id, recording.id
        self._saved = _Saved()

    def save(self, progress: Progress) -> list[views.Event] | None:
        """Returns the new events, or None if the recording was deleted or ended elsewhere."""
        saved = self._saved
        new = [e for e in progress.events if _key(e) not in saved.events]
        files = {_key(event): self._evidence(event, progress) for event in new}
        raised: list[views.Event] = []
        with self._database.write(self._fleet_id) as session:
            row = session.get(Recording, self._id)
            if row is None or row.status != "live":
                return None
            row.heard_at, row.started_at = time.time(), progress.started_at
            row.failed_frames = progress.failed_frames or None
            after = saved
            if progress.spans:
                after = self._save_time(session, row, progress)
                after.events, raised = self._save_events(session, row, progress, files)
                standings.refresh_recording(session, row)
                # The ranking sums a week, which is too dear to do at every save.
                new_minute = after.spans[0].start != (saved.spans[0].start if saved.spans else None)
                if new_minute or after.events != saved.events:
                    standings.refresh(session, row.fleet_id, row.driver_id)
            if progress.last:
                row.speeds = progress.speeds.model_dump() if progress.speeds else None
                recordings.end_stream(session, row, progress.interruption)
        self._saved = after
        return raised

    def _save_time(self, session: Session, row: Recording, progress: Progress) -> _Saved:
        spans, profile = self._saved.spans + progress.spans, progress.fit.profile
        end, before, total = spans[-1].end, Tally(), Tally()
        before.add(self._saved.before)
        total.add(before)
        owner = {"fleet_id": row.fleet_id, "recording_id": row.id}
        minutes = np.arange(spans[0].start // MINUTE * MINUTE, end, MINUTE).tolist()
        for start in minutes:
            stop = min(start + MINUTE, end)
            decisions = DecisionLog(self._rules.policy.min_speed_kmh)
            decisions.extend(minute := within(spans, start, stop))
            tally = count_up(decisions, progress.glances, progress.events)
            total.add(tally)
            before.add(tally, start != minutes[-1])
            period = {"start": row.started_at + start, "end": row.started_at + stop}
            who = {"driver_id": row.driver_id, "basis": _basis(progress)}
            session.merge(tables.Tally(**owner, **period, **who, **tally_columns(tally)))
            seen = [s.reading for s in minute if s.start == s.reading.seen.t]
            seen = [reading for reading in seen if reading.reason != NO_FRAMES]
            readings = pack([(r.zone, round(r.confidence, 2), r.reason) for r in seen])
            # The speeds are kept with the recording, where a correction replaces them whole.
            content = chunks.encode([replace(reading.seen, speed_kmh=None) for reading in seen])
            session.merge(
                Chunk(**owner, start=start, end=stop, observations=content, readings=readings)
            )

        seconds = defaultdict(float, self._saved.zone_seconds)
        for span in progress.spans:
            seconds[span.reading.zone] += span.seconds
        row.duration = row.counted_seconds = round(end, 3)
        row.ended_at, row.shows_driver = row.started_at + end, progress.driver is not None
        row.calibration, row.classifier = profile.calibration, profile.method
        row.coverage, row.tally = total.coverage, tally_columns(total)
        row.zone_seconds = {zone: round(value, 2) for zone, value in seconds.items()}
        row.warnings = list(progress.fit.warnings)
        row.glances = pack([(g.zone, g.start, g.end) for g in progress.glances])
        if len(minutes) > 1:
            row.speeds = progress.speeds.model_dump() if progress.speeds else None
        # Kept whenever it was refitted, so that a vehicle which reconnects carries on with it.
        if progress.fit.followed and progress.fit is not self._saved.fit and row.teaches:
            owner_ids = row.fleet_id, row.driver_id, row.vehicle_id
            profiles.save(session, *owner_ids, profile, "learned").sources = [row.id]
        return _Saved(within(spans, minutes[-1], end), before, seconds, progress.fit)

    def _save_events(
        self,
        session: Session,
        row: Recording,
        progress: Progress,
        files: dict[tuple[float, str], dict[str, bytes]],
    ) -> tuple[dict[tuple[float, str], tuple[str, Detection]], list[views.Event]]:
        known, raised = dict(self._saved.events), []
        for event in progress.events:
            event_id, before = known.get(_key(event), (new_id(), None))
            if event == before:
                continue
            known[_key(event)] = event_id, event
            stored = session.get(tables.Event, event_id)
            stored = stored or tables.Event(id=event_id, fleet_id=row.fleet_id, evidence=[])
            values = event_values(event) | {
                "recording_id": row.id,
                "driver_id": row.driver_id,
                "vehicle_id": row.vehicle_id,
                "at": round(row.started_at + event.start, 3),
                "seconds": round(event.seconds, 3),
                "basis": _basis(progress),
            }
            events.change(session, stored, counted=True, withdrawn=False, **values)
            session.add(stored)
            if before is None:
                events.add_evidence(session, stored, row, files[_key(event)])
                raised.append(views.Event.of(stored))
                outbox.announce(session, "event.created", stored, raised[-1])
        return known, raised

    def _evidence(self, event: Detection, progress: Progress) -> dict[str, bytes]:
        """Every rule fires on a frame that shows the behaviour, so its end so far is the moment."""
        kind, moment = self._rules.options.evidence, event.end - 0.3
        if kind == "off" or not progress.pictures:
            return {}
        nearest = min(progress.pictures, key=lambda picture: abs(picture[0] - moment))
        chosen = progress.pictures if kind == "clip" else [nearest]
        pictures = (
            (t, cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) for t, jpeg in chosen
        )
        decoded = ((t, picture) for t, picture in pictures if picture is not None)
        try:
            return evidence_from(decoded, progress.driver, moment, kind == "clip")
        except Exception:  # the event stands without it
            log.exception("Evidence could not be cut", extra={"recording_id": self._id})
            return {}


def _key(event: Detection) -> tuple[float, str]:
    # Time sharing may turn into phone use as it goes on, and is still the same event.
    return event.start, "time_sharing" if event.type == "phone_glances" else event.type


def _basis(progress: Progress) -> str:
    return "provisional" if progress.fit.profile.calibration == "provisional" else "ranked"
