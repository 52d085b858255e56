"""Self-calibration across clips: a driver's profile, and a vehicle's camera from short trips."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.observation import Observation
from gazeway_models.zones.fit import MEMORY_SECONDS, fit_profile, has_moved, usual_face
from gazeway_models.zones.pooling import Rests, rests_in
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import seconds_seen
from gazeway_models.zones.stages import without_breaks
from gazeway_service.scoring.legs import observations_of
from gazeway_service.scoring.trips import Trip, ground_holds
from gazeway_service.store import fleets, observations, profiles, short_trips, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.repeats import is_repeat
from gazeway_service.store.tables import NO_VEHICLE, Driver, Recording
from gazeway_service.store.tables.timeline import OBSERVED

MAX_RECORDINGS = 60
REFIT_SECONDS = 900.0  # of a trip. In between, each clip's own fit follows the posture


def learn_from(database: Database, recording: Recording, driver_id: str) -> None:
    driver_key = recording.fleet_id, driver_id
    with database.read() as session:
        if _is_fresh(session, recording, driver_id):
            return
        driver = session.get(Driver, driver_key)
        runs = _latest(session, recording, driver_id)
        sources = list(dict.fromkeys(source for source, _ in runs))
        if driver is None or recording.id not in sources:
            return
        prior = profiles.prior_for(session, recording, driver_id, sources)
        known = profiles.prior_for(session, recording, driver_id)
        zones = fleets.rules_of(session, recording.fleet_id).zones
    joined: list[Observation] = []
    for _, run in reversed(runs):
        shift = (joined[-1].t + 0.1 if joined else 0) - run[0].t
        joined += [replace(seen, t=seen.t + shift) for seen in run]
    fit = fit_profile(joined, prior, zones)
    if not fit.followed:
        return
    profile = fit.profile
    with database.write(recording.fleet_id) as session:
        current = session.get(Driver, driver_key)
        if not current or (current.created_at, current.revision) != (
            driver.created_at,
            driver.revision,
        ):
            return
        current.revision += 1
        row = profiles.save(session, *driver_key, recording.vehicle_id, profile, "learned")
        row.sources = sources
        if _is_news(profile, known):
            profiles.rescore_provisional(session, row)


def learn_camera(database: Database, trip: Trip) -> None:
    """Keeps what the trip says of its vehicle's camera, if it is short, and otherwise nothing."""
    first, ids = trip.members[0], [member.id for member in trip.members]
    seconds = max(member.ended_at for member in trip.members) - trip.origin
    with database.read() as session:
        found = []
        if first.vehicle_id != NO_VEHICLE and seconds <= profiles.SHORT_TRIP:
            blank = Profile(estimator=first.estimator, seat=first.seat)
            rests = rests_in(observations_of(database, session, trip), blank)
            # A repeat is judged as the others are, but has no vote.
            found = [short_trips.new(trip.members, rests if trip.owns else Rests(rests.face, 0))]
        if short_trips.is_stored(found, short_trips.of_recordings(session, ids)):
            return
    with database.write(first.fleet_id) as session:
        if ground_holds(session, trip):
            short_trips.replace(session, short_trips.of_recordings(session, ids), found)


def _is_fresh(session: Session, recording: Recording, driver_id: str) -> bool:
    """Whether a new recording only carries on the minutes that a full profile was fitted to."""
    row = None if recording.scored else profiles.learned_for(session, recording, driver_id)
    if row is None or not row.sources:
        return False
    last = session.scalar(select(Recording.ended_at).filter_by(id=row.sources[0])) or 0
    return (
        row.body["seconds"] > MEMORY_SECONDS / 2 and 0 < recording.ended_at - last < REFIT_SECONDS
    )


def _is_news(profile: Profile, known: Profile) -> bool:
    return known.calibration == "provisional" or has_moved(profile.face, known.face)


def _latest(
    session: Session, recording: Recording, driver_id: str
) -> list[tuple[str, list[Observation]]]:
    """Their stints, newest first, back to a move of the camera. Each has its recording's id.

    Triggered clips show too little road.
    """
    since = profiles.learns_since(session, recording, driver_id)
    query = select(Recording).where(Recording.created_at > since)
    camera = {"estimator": recording.estimator, "seat": recording.seat}
    query = query.filter_by(**camera, triggered=False).where(Recording.is_in(OBSERVED))
    rows = timelines.latest_of(
        session, query, recording.fleet_id, driver_id, recording.vehicle_id, MAX_RECORDINGS
    )
    stints = (
        (row, stint)
        for row in rows
        if not is_repeat(session, row)
        for stint in reversed(timelines.stints_of(session, row))
        if stint.driver_id == driver_id
    )
    runs = []
    place, wanted = None, MEMORY_SECONDS
    for row, stint in stints:
        stored = observations.load(session, row.id, stint.end - wanted, stint.end)
        run = list(without_breaks(seen for seen in stored if stint.start <= seen.t < stint.end))
        if not any(seen.gaze for seen in run):
            continue
        place = place or usual_face(run)
        if has_moved(usual_face(run), place):
            break
        runs.append((row.id, run))
        if (wanted := wanted - seconds_seen(run)) <= 0:
            break
    return runs
