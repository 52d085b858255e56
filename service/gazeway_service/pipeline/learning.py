"""Self-calibration across clips: refits a driver's profile from their latest recordings."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.observation import Observation
from gazeway_models.zones.fit import fit_profile, has_moved, usual_face
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import seconds_seen
from gazeway_models.zones.stages import without_breaks
from gazeway_service.pipeline.trips import is_repeat
from gazeway_service.store import fleets, observations, profiles
from gazeway_service.store.database import Database
from gazeway_service.store.recordings import of_driver
from gazeway_service.store.tables import Driver, Recording

MEMORY_SECONDS = 360.0
MAX_RECORDINGS = 60


def learn_from(database: Database, recording: Recording) -> None:
    driver_key = recording.fleet_id, recording.driver_id
    with database.read() as session:
        driver = session.get(Driver, driver_key)
        runs = _latest(session, recording)
        if driver is None or recording.id not in runs:
            return
        prior = profiles.prior_for(session, recording, runs)
        known = profiles.prior_for(session, recording)
        zones = fleets.rules_of(session, recording.fleet_id).zones
    joined: list[Observation] = []
    for run in reversed(runs.values()):
        shift = (joined[-1].t + 0.1 if joined else 0) - run[0].t
        joined += [replace(seen, t=seen.t + shift) for seen in run]
    fit = fit_profile(joined, prior, zones)
    if not fit.followed:
        return
    profile = fit.profile
    with database.write(recording.fleet_id) as session:
        current = session.get(Driver, driver_key)
        if current is None or current.revision != driver.revision:
            return
        row = profiles.save(session, *driver_key, recording.vehicle_id, profile, "learned")
        row.sources = list(runs)
        if _is_news(profile, known):
            profiles.rescore_provisional(session, row)


def _is_news(profile: Profile, known: Profile) -> bool:
    return known.calibration == "provisional" or has_moved(profile.face, known.face)


def _latest(session: Session, recording: Recording) -> dict[str, list[Observation]]:
    """Newest first, back to a move of the camera. Triggered clips show too little road."""
    query = select(Recording).where(of_driver(recording.fleet_id, recording.driver_id))
    query = query.filter_by(
        vehicle_id=recording.vehicle_id,
        estimator=recording.estimator,
        seat=recording.seat,
        observed=True,
        teaches=True,
        triggered=False,
    )
    runs: dict[str, list[Observation]] = {}
    place, wanted = None, MEMORY_SECONDS
    for row in session.scalars(query.order_by(Recording.ended_at.desc()).limit(MAX_RECORDINGS)):
        if is_repeat(session, row) or not row.duration:
            continue
        stored = observations.load(session, row.id, row.duration - wanted, row.duration)
        run = list(without_breaks(stored))
        if not any(seen.gaze for seen in run):
            continue
        place = place or usual_face(run)
        if has_moved(usual_face(run), place):
            break
        runs[row.id] = run
        if (wanted := wanted - seconds_seen(run)) <= 0:
            break
    return runs
