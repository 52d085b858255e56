"""A synthetic fleet. Its observations are made up, and all that follows them is the real thing."""

import time
from collections.abc import Iterator

import numpy as np
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.observation import Absence, Angles, Observation
from gazeway_models.speeds import Speeds
from gazeway_models.zones.sets import FULL
from gazeway_service.store import fleets, lifecycle
from gazeway_service.store.tables import NO_VEHICLE, Chunk, Driver, Recording, Results, new_id

DAYS_AGO = (9, 8, 4, 2, 1, 0)
TRIP_SECONDS = 120
_CHECKS = ("left_mirror", "rear_mirror", "right_mirror", "instrument_cluster", "far_windshield")
_PLACES = {zone.name: zone.centre("left") for zone in FULL.zones}

Step = tuple[float, str]
# Each driver's habit, how often it replaces a check, and what it is.
HABITS: dict[str, tuple[float, list[Step]]] = {
    "attentive": (0.05, [(1, "center_stack")]),
    "radio": (0.05, [(1.8, "center_stack"), (1, "road"), (3.3, "center_stack")]),
    "phone": (0.08, [(1.9, "lap"), (0.9, "road")] * 6 + [(8, "call")]),
    "sleepy": (0.05, [(4, "yawn"), (9, "road")] * 3 + [(1.6, "shut")]),
    "covered lens": (0.15, [(40, "camera_blocked")]),
}


def trips() -> Iterator[tuple[str, str, float, bytes]]:
    """Each trip's driver id, driver name, start and chunk."""
    random = np.random.default_rng(5)
    for number, (name, habit) in enumerate(HABITS.items(), 1):
        camera = random.uniform((-25, -5), (-5, 8))
        for days in DAYS_AGO:
            start = round(time.time() - 86400 * days - random.uniform(1800, 9000))
            seen = list(_drive(random, camera, *habit))[: 10 * TRIP_SECONDS]
            yield f"demo-{number}", f"Demo: {name}", start, chunks.encode(seen)


def add_fleet(session: Session, fleet_id: str, made: list[tuple[str, str, float, bytes]]) -> None:
    """An id that is taken is left alone, whether by a real driver or by an earlier demo."""
    taken = {trip[0] for trip in made if session.get(Driver, (fleet_id, trip[0]))}
    for driver_id, name, start, chunk in made:
        if driver_id in taken:
            continue
        driver = fleets.driver(session, fleet_id, driver_id)
        fleets.name_driver(driver, name)
        driver.synthetic = True
        recording = Recording(
            id=(recording_id := new_id()),
            fleet_id=fleet_id,
            named_driver=driver_id,
            results=Results(fleet_id=fleet_id),
            vehicle_id=NO_VEHICLE,
            source="demo",
            started_at=start,
            ended_at=start + TRIP_SECONDS,
            dated=True,
            duration=TRIP_SECONDS,
            seat="left",
            mirrored=False,
            backend="onnx",
            estimator="synthetic",
            sha256=recording_id,
            speeds=Speeds(kmh=[50]).model_dump(),
        )
        session.add(recording)
        session.flush()
        owner = {"fleet_id": fleet_id, "recording_id": recording_id}
        session.add(Chunk(**owner, start=0, end=TRIP_SECONDS, observations=chunk))
        lifecycle.mark_observed(session, recording)


def _drive(
    random: np.random.Generator, camera: np.ndarray, rate: float, habit: list[Step]
) -> Iterator[Observation]:
    tick = 0
    while tick < 10 * TRIP_SECONDS:
        check = [(random.uniform(0.5, 1.2), str(random.choice(_CHECKS)))]
        road = [(random.uniform(2.5, 7), "road")]
        for seconds, action in road + (habit if random.random() < rate else check):
            place = camera + (_PLACES.get(action) or (0, 0)) + random.normal(0, (3, 1.5))
            for _ in range(round(10 * seconds)):
                gaze = Angles(*(place + random.normal(0, 1.5, 2)).tolist())
                if action == "camera_blocked":
                    blocked: Absence = "camera_blocked"
                    yield Observation(tick / 10, absence=blocked)
                else:
                    yield Observation(
                        tick / 10,
                        gaze,
                        eye_openness=0.05 if action == "shut" else 0.85,
                        mouth_openness=0.9 if action == "yawn" else 0.0,
                        phone=0.95 if action == "call" else 0.0,
                    )
                tick += 1
