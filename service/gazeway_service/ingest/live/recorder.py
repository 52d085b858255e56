"""Saves a stream as it goes. When it ends, it is scored again as a whole, like an upload."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.spans import NO_FRAMES, Span, within
from gazeway_models.attention.tally import Tally, count_up
from gazeway_models.observation import Box
from gazeway_models.signals.columns import to_columns
from gazeway_models.speeds import Speeds
from gazeway_models.zones.fit import Fit
from gazeway_service.fleet.writer import Finding, Minute, Writer, tally_columns
from gazeway_service.store import events, lifecycle, profiles, standings, stills, views
from gazeway_service.store.database import Database
from gazeway_service.store.fleets import Rules
from gazeway_service.store.minutes import TALLY_SECONDS
from gazeway_service.store.observations import pack
from gazeway_service.store.tables import NOBODY, Chunk, Recording
from gazeway_workers.live.moments import EventKey, Wanted, key_of

FEW_GLANCES = 1000  # a shift has tens of thousands, which are packed once a minute
MINUTE = TALLY_SECONDS

Cuts = dict[Wanted, dict[str, bytes]]  # the evidence of each moment, by its kind


@dataclass(frozen=True)
class Progress:
    """A copy of the stream's state, to be saved in another thread."""

    spans: list[Span]  # since the last save
    glances: list[Glance]
    events: list[Detection]
    fit: Fit
    speeds: Speeds | None
    started_at: float
    face: Box | None
    last: bool
    driver_id: str = NOBODY  # whose `fit` is
    failed_frames: int = 0
    interruption: str | None = None
    cuts: Cuts = field(default_factory=dict)  # since the last save


@dataclass
class _Saved:
    """Changed only once a transaction has committed."""

    spans: list[Span] = field(default_factory=list)  # of the minute under way
    before: Tally = field(default_factory=Tally)  # the whole minutes
    zone_seconds: dict[str, float] = field(default_factory=dict)
    fit: Fit | None = None
    findings: dict[EventKey, Finding] = field(default_factory=dict)


class Recorder:
    def __init__(self, database: Database, recording: Recording, rules: Rules) -> None:
        self._database, self._rules = database, rules
        self._fleet_id, self._id = recording.fleet_id, recording.id
        self._saved = _Saved()

    def save(self, progress: Progress) -> list[views.Event] | None:
        """Returns the new events, or None if the recording was deleted or ended elsewhere."""
        saved = self._saved
        raised: list[views.Event] = []
        near = {w.moment: files["still"] for w, files in progress.cuts.items() if not w.event}
        with self._database.write(self._fleet_id) as session:
            row = session.get(Recording, self._id)
            if not (row and row.stream and row.status == "live"):
                return None
            row.stream.heard_at, row.stream.failed_frames = time.time(), progress.failed_frames
            row.started_at = progress.started_at
            if progress.spans:
                saved, raised = self._save(session, row, progress)
                stills.add(session, row, near)
            if progress.last:
                row.speeds = progress.speeds.model_dump() if progress.speeds else None
                lifecycle.end_stream(session, row, progress.interruption)
        self._saved = saved
        return raised

    def _save(
        self, session: Session, row: Recording, progress: Progress
    ) -> tuple[_Saved, list[views.Event]]:
        lifecycle.extend(row, round(progress.spans[-1].end, 3), progress.face is not None)
        writer, before, reassigned = Writer(session, [row]), self._saved, row.stale
        if reassigned:
            writer.reattribute(row)
            lifecycle.catch_up(row, reassigned)
        after = self._save_time(session, row, writer, progress)
        basis = row.basis(progress.fit.profile.calibration)
        for event in progress.events:
            known = before.findings.get(key_of(event))
            unchanged = known and known.detection == event
            after.findings[key_of(event)] = (
                known if known and unchanged else Finding(row.id, event, basis)
            )
        changed = after.findings != before.findings
        new = writer.write_events(after.findings.values()) if changed else []
        shown = {wanted.event: (wanted.moment.t, files) for wanted, files in progress.cuts.items()}
        for stored in new:
            if key_of(stored) in shown:
                events.add_evidence(session, stored, row, *shown[key_of(stored)])
        standings.refresh_recording(session, row)
        new_minute = not before.spans or after.spans[0].start != before.spans[0].start
        if new_minute:
            row.speeds = progress.speeds.model_dump() if progress.speeds else None
        if new_minute or len(progress.glances) < FEW_GLANCES:
            row.results.glances = pack([(g.zone, g.start, g.end) for g in progress.glances])
        if progress.driver_id == writer.stints[row.id][-1].driver_id != NOBODY:
            self._save_profile(session, row, progress)
        return after, [views.Event.of(event) for event in new]

    def _save_time(
        self, session: Session, row: Recording, writer: Writer, progress: Progress
    ) -> _Saved:
        spans, profile = self._saved.spans + progress.spans, progress.fit.profile
        end, before, total = spans[-1].end, Tally(), Tally()
        before.add(self._saved.before)
        total.add(before)
        starts = np.arange(spans[0].start // MINUTE * MINUTE, end, MINUTE).tolist()
        minutes, basis = [], row.basis(profile.calibration)
        for start in starts:
            stop = min(start + MINUTE, end)
            decisions = DecisionLog(self._rules.policy.min_speed_kmh)
            decisions.extend(minute := within(spans, start, stop))
            for stint in writer.stints[row.id]:
                if (first := max(start, stint.start)) < (last := min(stop, stint.end)):
                    tally = count_up(
                        decisions.within(first, last), progress.glances, progress.events
                    )
                    minutes.append(Minute(first, last, basis, tally))
                    total.add(tally)
                    before.add(tally, start != starts[-1])
            session.merge(_chunk(row, start, stop, minute))
        # The ranking follows once a minute, as it is too dear to do at every save.
        rank = len(starts) > 1 or not self._saved.spans
        writer.write_minutes(row, minutes, starts[0], rank)

        seconds, results = defaultdict(float, self._saved.zone_seconds), row.results
        for span in progress.spans:
            seconds[span.reading.zone] += span.seconds
        results.calibration, results.classifier = profile.calibration, profile.method
        results.coverage, results.tally = total.coverage, tally_columns(total)
        results.unknown_motion = total.unknown_motion
        results.zone_seconds = {zone: round(value, 2) for zone, value in seconds.items()}
        results.counted_seconds, results.warnings = row.duration, list(progress.fit.warnings)
        return _Saved(within(spans, starts[-1], end), before, seconds, progress.fit)

    def _save_profile(self, session: Session, row: Recording, progress: Progress) -> None:
        """Kept whenever it was refitted, so that a vehicle which reconnects carries on with it."""
        fit, driver_id = progress.fit, progress.driver_id
        fresh = fit.followed and fit is not self._saved.fit
        if fresh and row.created_at > profiles.learns_since(session, row, driver_id):
            owner = row.fleet_id, driver_id, row.vehicle_id
            profiles.save(session, *owner, fit.profile, "learned").sources = [row.id]


def _chunk(row: Recording, start: float, end: float, spans: list[Span]) -> Chunk:
    seen = [
        s.reading for s in spans if s.start == s.reading.seen.t and s.reading.reason != NO_FRAMES
    ]
    readings = pack([(r.zone, round(r.confidence, 2), r.reason) for r in seen])
    # The speeds are kept with the recording, where a correction replaces them whole.
    columns = to_columns([reading.seen for reading in seen])
    columns.pop("speed_kmh", None)
    shapes = {n: r.seen.landmarks for n, r in enumerate(seen) if r.seen.landmarks is not None}
    content = chunks.encode_columns(columns, shapes)
    owner = {"fleet_id": row.fleet_id, "recording_id": row.id}
    return Chunk(**owner, start=start, end=end, observations=content, readings=readings)
