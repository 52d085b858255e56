"""A seat that the pictures contradict."""

from dataclasses import replace

import pytest

from gazeway_workers.clips.survey import survey
from tests.support.service import answer


@pytest.mark.parametrize(
    ("clip", "seat", "side"),
    [
        ("dashcam/a07.mp4", "left", "left"),
        ("fleet/t1-08.mp4", "left", "right"),
        ("fleet/t3-08.mp4", "left", None),  # no belt
    ],
)
def test_the_belt_shows_the_side(vision, data, clip, seat, side):
    with (data / clip).open("rb") as file:
        assert survey(vision, file, seat, False).belt_side == side


def test_a_vehicle_is_warned_of_once_its_clips_agree_and_until_it_is_put_right(service):
    def send(*sides):
        for side in sides:

            def showing(job, blobs, side=side):
                result = answer(job, blobs)
                found = result.survey and replace(result.survey, belt_side=side)
                return result.model_copy(update={"survey": found})

            service.answer = showing
            count = len(service.items("/recordings"))
            service.upload([(2 + count / 10, "road")], None, 600 * count)

    def warned():
        service.settle()
        rows, [camera] = service.items("/recordings"), service.items("/cameras")
        return sum("belt" in str(row["warnings"]) for row in rows), camera["status"] == "wrong_seat"

    send("right", None, "right")
    assert warned() == (0, False)
    send("right", None)
    assert warned() == (5, True)
    service.patch("/options", json={"seat": "right"}).raise_for_status()
    assert warned() == (0, False)
    service.patch("/options", json={"seat": "left"}).raise_for_status()
    send("left")
    assert warned() == (0, False)
