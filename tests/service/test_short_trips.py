"""A vehicle learns its camera from its alarm clips."""

import random
import time

import pytest
from sqlalchemy import select

from gazeway_service.fleet import retention
from gazeway_service.store.tables import Recording, ShortTrip
from tests.support.timelines import CHECKS, ordinary

CAMERA = {"camera": (24, 0), "fps": 5}  # on the driver's pillar, from where the road is a mirror
WATCHING = [[(4 + n / 10, "road"), (1, CHECKS[n % 5]), (5, "road")] for n in range(8)]
SCRIPTS = [[(10, "road")], [(10, "center_stack")], *WATCHING]


def send(api, numbers, vehicle="car", driver=None):
    for n in numbers:
        how = CAMERA | {"told": {"vehicle": vehicle}}  # so that no file is another's repeat
        api.upload(SCRIPTS[n], driver, 600 * n, how=how, vehicle_id=vehicle, alarm="distraction")
    api.settle()


def results(api, vehicle="car"):
    rows = sorted(api.items(f"/vehicles/{vehicle}/recordings"), key=lambda row: row["started_at"])
    return [(row["calibration"], row["alarm"]["verdict"], row["zone_seconds"]) for row in rows]


def test_earlier_clips_are_judged_again_and_alike_in_any_order(api):
    send(api, [0, 1])
    assert results(api)[0][:2] == ("provisional", "unclear")
    send(api, range(2, 10))
    assert [found[:2] for found in results(api)[:2]] == [
        ("learned", "refuted"),
        ("learned", "confirmed"),
    ]
    send(api, random.Random(1).sample(range(10), 10), "van")
    assert results(api, "van") == results(api)


def test_a_new_clip_leaves_the_others_alone_once_the_camera_is_known(api):
    def revisions():
        with api.gateway.database.read() as session:
            rows = select(Recording.id, Recording.revision).filter_by(vehicle_id="steady")
            return set(session.execute(rows))

    send(api, range(9), "steady")
    before = revisions()
    send(api, [9], "steady")
    assert before < revisions()


def test_it_is_erased_with_what_it_came_from(service):
    send(service, [0])
    alone = results(service)
    for n in range(2, 10):
        send(service, [n], driver=f"d{n % 2}")
    assert results(service)[0][0] == "learned"
    service.delete("/drivers/d1").raise_for_status()
    service.settle()
    assert results(service)[:1] == alone

    retention.expire(service.gateway.database, time.time() + 400 * retention.DAY)
    with service.gateway.database.read() as session:
        assert not session.scalars(select(ShortTrip)).all()


@pytest.mark.thorough
def test_a_clip_that_is_moved_or_grows_into_a_long_trip_loses_its_vote(api):
    send(api, [0, 2, 3, 4, 5, 6])
    newest = api.items("/vehicles/car/recordings")[0]
    for vehicle, calibration in (("van", "provisional"), ("car", "learned")):
        api.patch(f"/recordings/{newest['id']}", json={"vehicle_id": vehicle}).raise_for_status()
        api.settle()
        assert results(api)[0][0] == calibration
    api.upload(ordinary(125), None, 1200 + 10, how=CAMERA, alarm="distraction")
    api.settle()
    assert results(api)[0][0] == "provisional"
