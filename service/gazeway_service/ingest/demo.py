"""A synthetic fleet. Its observations are made up, and all that follows them is the real thing."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle, islice
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.alarms import AlarmType
from gazeway_models.errors import ConflictError
from gazeway_models.observation import Absence, Angles, Observation
from gazeway_models.speeds import Speeds
from gazeway_models.zones.sets import FULL
from gazeway_service.fleet import coaching, corrections, erasure, reviews
from gazeway_service.store import fleets, lifecycle, reach
from gazeway_service.store.tables import (
    NO_VEHICLE,
    NOBODY,
    Assignment,
    Chunk,
    Driver,
    Group,
    Member,
    Recording,
    Results,
    SpotCheck,
    StoredEvent,
    Vehicle,
    new_id,
)

DAY, HOUR = 86400, 3600
DAYS_AGO = (12, 10, 8, 4, 2, 1, 0)
TURNING_DAY = 7  # when one driver is coached, and another takes up the phone
TRIP_SECONDS = 120
BY = "Demo"
GROUPS = {"demo-north": "Demo depot north", "demo-south": "Demo depot south"}
_CHECKS = ("left_mirror", "rear_mirror", "right_mirror", "instrument_cluster", "far_windshield")
_PLACES = {zone.name: zone.centre("left") for zone in FULL.zones}
_ABSENCES: dict[str, Absence] = {"camera_blocked": "camera_blocked", "no_face": "no_face"}

Step = tuple[float, str]
RADIO: list[Step] = [(1.8, "center_stack"), (1, "road"), (3.3, "center_stack")]
PHONE: list[Step] = [*[(1.9, "lap"), (0.9, "road")] * 6, (8, "call")]
SLEEPY: list[Step] = [*[(4, "yawn"), (9, "road")] * 3, (1.6, "shut")]
# Too short to show where the road is, so its event is tentative.
UNCERTAIN: list[Step] = [(1, "road"), (5, "left_mirror"), (1, "road")]
# Each driver's car and habit, and how often that replaces a check, before and after the turn.
DRIVERS: list[tuple[int, list[Step], float, float]] = [
    (1, [(1, "center_stack")], 0.05, 0.05),
    (1, RADIO, 0.25, 0.04),
    (2, PHONE, 0.01, 0.06),
    (3, SLEEPY, 0.04, 0.05),
    (4, [(40, "camera_blocked")], 0.01, 0.15),
]
# Why a driver's events are dismissed, in turn. None confirms one.
REASONS: dict[str, list[str | None]] = {
    "demo-2": [None, None, "excused", None, None, None, "unclear", None, "wrong_driver"],
    "demo-4": ["wrong", "wrong", "wrong", None],  # narrow eyes, so this driver stands out
}
# What a camera claimed, and what the middle of its clip shows. Most such alarms are false.
ALARMS: list[tuple[AlarmType, Step]] = [
    ("distraction", (4, "lap")),
    ("distraction", (0.7, "left_mirror")),
    ("fatigue", (0.8, "instrument_cluster")),
    ("phone", (5, "call")),
    ("phone", (2, "road")),
    ("fatigue", (2.5, "no_face")),
    ("yawn", (2, "road")),
    ("fatigue", (1.8, "shut")),
    ("phone", (1, "road")),
    ("distraction", (2, "center_stack")),
    ("fatigue", (2, "road")),
    ("yawn", (4, "yawn")),
]


class Trip(NamedTuple):
    driver_id: str
    vehicle_id: str
    start: float
    seconds: float
    chunk: bytes
    alarm: AlarmType | None = None


def trips() -> Iterator[Trip]:
    random, now = np.random.default_rng(5), round(time.time())
    cameras = random.uniform((-25, -5), (-5, 8), (8, 2))
    cameras[7] = -2, -2  # straight ahead, which leaves two readings of a short clip

    def trip(driver: int, car: int, start: float, steps: Iterable[Step]) -> Trip:
        seen = list(islice(_observe(random, cameras[car], steps), 10 * TRIP_SECONDS))
        names = f"demo-{driver}" if driver else NOBODY, f"demo-car-{car}"
        return Trip(*names, start, len(seen) / 10, chunks.encode(seen))

    latest = {}  # each car's last start
    for driver, (car, habit, before, after) in enumerate(DRIVERS, 1):
        for days in DAYS_AGO:
            hours = random.uniform(2, 3) + 5 * (driver == 2)  # the first two share a car
            steps = _drive(random, habit, before if days > TURNING_DAY else after)
            latest[car] = round(now - DAY * days - HOUR * hours)
            yield trip(driver, car, latest[car], steps)
    yield trip(0, 1, now - 3 * DAY - 4 * HOUR, _drive(random, RADIO, 0.1))
    yield trip(0, 5, now - DAY, _drive(random, [(6, "no_face")], 0.9))  # a badly aimed camera
    yield trip(0, 6, now - 11 * DAY, _drive(random, [], 0))  # and a silent one
    yield trip(1, 7, now - 3 * DAY, UNCERTAIN)
    for number, (alarm, step) in enumerate(ALARMS):
        car = 1 + number % 2
        start = latest[car] + 300 * (1 + number)  # within that rental
        yield trip(0, car, start, [(4, "road"), step, (4, "road")])._replace(alarm=alarm)


def add_fleet(session: Session, fleet_id: str, made: Sequence[Trip]) -> bool:
    """Whether it added any. An id that is taken, for real or by an earlier demo, is left alone."""
    free = [
        trip
        for trip in made
        if not session.get(Driver, (fleet_id, trip.driver_id))
        and not session.get(Vehicle, (fleet_id, trip.vehicle_id))
    ]
    for number, trip in enumerate(free, 1001):
        _add_owners(session, fleet_id, trip)
        rented = trip.driver_id != NOBODY and trip.vehicle_id != NO_VEHICLE
        if rented:
            names = {"driver_id": trip.driver_id, "vehicle_id": trip.vehicle_id}
            period = {"start": trip.start - 2 * HOUR, "end": trip.start + 1.5 * HOUR}
            session.add(Assignment(fleet_id=fleet_id, **names, **period, reference=f"D-{number}"))
        recording = Recording(
            id=(recording_id := new_id()),
            fleet_id=fleet_id,
            named_driver=NOBODY if rented else trip.driver_id,
            results=Results(fleet_id=fleet_id),
            vehicle_id=trip.vehicle_id,
            source="demo",
            alarm=trip.alarm,
            triggered=trip.alarm is not None,
            started_at=trip.start,
            ended_at=trip.start + trip.seconds,
            dated=True,
            duration=trip.seconds,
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
        session.add(Chunk(**owner, start=0, end=trip.seconds, observations=trip.chunk))
        lifecycle.mark_observed(session, recording)
    return bool(free)


def add_reviews(session: Session, fleet_id: str) -> None:
    """Once it is scored: a manager's last two weeks, with a talk, a dispute and dismissals."""
    turn = time.time() - TURNING_DAY * DAY
    for driver in session.scalars(
        select(Driver).filter_by(fleet_id=fleet_id, synthetic=True)
    ).all():
        theirs = select(StoredEvent).filter_by(fleet_id=fleet_id, driver_id=driver.id, review=None)
        theirs = theirs.filter_by(counted=True, withdrawn=False, tentative=False)
        alarms = StoredEvent.basis == "triggered"
        for event in session.scalars(theirs.where(alarms)).all():
            reviews.add(session, event, BY, status="confirmed")
        events = session.scalars(theirs.where(~alarms).order_by(StoredEvent.at)).all()
        if driver.id == "demo-2" and (old := [event for event in events if event.at < turn]):
            note = "Set the radio and the route before moving off."
            coaching.add(session, driver, old[-3:], BY, note).created_at = turn
        if driver.id == "demo-3" and len(events) > 2:
            belt = {"reason": "wrong", "note": "A seat belt, no phone."}
            reviews.add(session, events[-2], BY, status="dismissed", **belt)
            reviews.add(session, events[-1], BY, status="disputed", statement="I was in a queue.")
        waiting = [event for event in events if event.review is None and event.at < turn + 6 * DAY]
        for event, reason in zip(waiting, cycle(REASONS.get(driver.id, [None]))):
            reviews.add(
                session, event, BY, status="dismissed" if reason else "confirmed", reason=reason
            )
    # With no video there are no stills, so no spot check could wait for a reviewer.
    refuted = select(Recording.id).filter_by(fleet_id=fleet_id, source="demo")
    refuted = refuted.where(Recording.results.has(alarm_verdict="refuted"))
    checked = {"kind": "refuted_alarm", "outcome": "nothing", "checked_by": BY}
    for recording_id in session.scalars(refuted.except_(select(SpotCheck.recording_id))).all():
        session.add(SpotCheck(fleet_id=fleet_id, recording_id=recording_id, **checked))


def remove_fleet(session: Session, fleet_id: str) -> None:
    synthetic = {"fleet_id": fleet_id, "synthetic": True}
    recordings = select(Recording).filter_by(fleet_id=fleet_id, source="demo")
    for recording in session.scalars(recordings).all():
        corrections.erase(session, recording)
    for driver in session.scalars(select(Driver).filter_by(**synthetic)).all():
        erasure.erase_driver(session, driver)
    for vehicle in session.scalars(select(Vehicle).filter_by(**synthetic)).all():
        vehicle.synthetic = False
        with suppress(ConflictError):  # somebody has made a key for it
            erasure.delete_vehicle(session, vehicle)
    unused = Group.id.not_in(select(Member.group_id).filter_by(fleet_id=fleet_id))
    session.execute(delete(Group).filter_by(fleet_id=fleet_id).where(Group.id.in_(GROUPS), unused))


def _add_owners(session: Session, fleet_id: str, trip: Trip) -> None:
    north, south = GROUPS
    group = north if trip.vehicle_id in ("demo-car-1", "demo-car-2", "demo-car-7") else south
    reach.group(session, fleet_id, group).name = GROUPS[group]
    if trip.driver_id != NOBODY:
        driver = fleets.driver(session, fleet_id, trip.driver_id)
        fleets.name_driver(driver, trip.driver_id.replace("demo-", "Demo driver "))
        driver.synthetic = True
        reach.set_groups(session, fleet_id, "drivers", driver.id, [group])
    if trip.vehicle_id != NO_VEHICLE:
        fleets.vehicle(session, fleet_id, trip.vehicle_id).synthetic = True
        reach.set_groups(session, fleet_id, "vehicles", trip.vehicle_id, [group])


def _drive(random: np.random.Generator, habit: list[Step], rate: float) -> Iterator[Step]:
    """The habit comes evenly, so that a week of short trips shows it."""
    phase, rate = random.random(), rate * random.uniform(0.7, 1.4)
    for turn in count():
        yield random.uniform(2.5, 7), "road"
        if int(phase + rate * (turn + 1)) > int(phase + rate * turn):
            slower = random.uniform(1, 1.3)
            yield from ((slower * seconds, action) for seconds, action in habit)
        else:
            yield random.uniform(0.5, 1.2), str(random.choice(_CHECKS))


def _observe(
    random: np.random.Generator, camera: np.ndarray, steps: Iterable[Step]
) -> Iterator[Observation]:
    ticks = count()
    for seconds, action in steps:
        place = camera + (_PLACES.get(action) or (0, 0)) + random.normal(0, (3, 1.5))
        for tick in islice(ticks, round(10 * seconds)):
            if action in _ABSENCES:
                yield Observation(tick / 10, absence=_ABSENCES[action])
                continue
            yield Observation(
                tick / 10,
                Angles(*(place + random.normal(0, 1.5, 2)).tolist()),
                eye_openness=0.05 if action == "shut" else 0.85,
                mouth_openness=0.9 if action == "yawn" else 0.0,
                phone=0.95 if action == "call" else 0.0,
            )
