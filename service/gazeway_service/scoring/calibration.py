"""Turns an observed calibration clip into a profile."""

from pydantic import BaseModel
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_models.files.labels import Label
from gazeway_models.observation import Observation
from gazeway_models.training.guided import calibrate
from gazeway_models.zones.classifiers import with_method
from gazeway_models.zones.profile import Method
from gazeway_service.store import fleets, forests, ledger, lifecycle, observations, profiles
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Recording, StoredProfile
from gazeway_workers.queue.jobs import TrainTask


class CalibrationRequest(BaseModel):
    labels: list[Label]
    classifier: Method | None = None
    min_ratio: float = 1


def finish_calibration(database: Database, fleet_id: str, recording_id: str) -> None:
    """A few seconds of observations fit in milliseconds, so one transaction does it all."""
    with database.write(fleet_id) as session:
        recording = session.get(Recording, recording_id)
        if not (recording and recording.upload and recording.stale):
            return
        request = CalibrationRequest.model_validate(recording.upload.request)
        seen = list(observations.load(session, recording.id))
        try:
            store_calibration(session, recording, recording.named_driver, seen, request)
        except InputError as error:
            lifecycle.fail(session, recording, str(error))
        else:
            recording.results.calibration = "guided"
            lifecycle.mark_scored(recording, recording.stale)


def store_calibration(
    session: Session,
    recording: Recording,
    driver_id: str,
    seen: list[Observation],
    request: CalibrationRequest,
) -> StoredProfile:
    """Raises InputError, before storing anything, if the calibration is useless."""
    zones = fleets.rules_of(session, recording.fleet_id).zones
    profile, quality = calibrate(seen, request.labels, recording.estimator, recording.seat, zones)
    profile = with_method(profile, request.classifier, request.min_ratio)
    owner = recording.fleet_id, driver_id, recording.vehicle_id
    row = profiles.save(session, *owner, profile, "guided")
    row.quality, row.sources = quality.model_dump(mode="json"), [recording.id]
    assert profile.guide
    if profile.classifier == "forest":
        task = TrainTask(shapes=profile.guide.shapes, owner_id=row.id)
        ledger.add_prompt(session, recording, [task])
    else:
        profiles.rescore_provisional(session, row)
    if profile.guide.shapes:
        forests.retrain(session, recording.fleet_id, recording.estimator, recording.seat)
    return row
