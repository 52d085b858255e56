import math
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from benchmarks.accuracy import observe_still
from benchmarks.files import face_boxes, glare
from benchmarks.live import read
from gazeway_models.observation import Box
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_models.vision.scene import why_absent
from gazeway_models.vision.seating import find_seating
from gazeway_models.zones.departure import SEATED, VACATED
from gazeway_workers.settings import WorkerSettings
from tests.support import servers
from tests.support.clips import cabin

DRIVER, PASSENGER, CLOSE = Box(0.7, 0.4, 0.15), Box(0.25, 0.4, 0.15), Box(0.2, 0.4, 0.3)


@pytest.mark.parametrize(
    ("seat", "mirrored", "x"), [("left", False, 0.75), ("right", False, 0.25), ("left", True, 0.25)]
)
def test_the_driver_is_picked_by_seat(vision, seat, mirrored, x):
    seating = find_seating([vision.everyone(cabin(0.25, 0.75))], seat, mirrored)
    assert seating.driver.x == pytest.approx(x, abs=0.03)


def test_a_passenger_never_takes_the_place_of_a_lost_driver(vision):
    scenes = [cabin(0.3), cabin(0.3, 0.7), cabin(0.3), cabin(0.3), cabin(0.3, 0.7)]
    seating = find_seating([vision.everyone(scene) for scene in scenes], "left", False)
    observer = Observer(vision, seating, False)
    boxes = [observer.observe(0, scene).box for scene in scenes]
    assert [box and round(box.x, 1) for box in boxes] == [None, 0.7, None, None, 0.7]


@pytest.mark.parametrize(
    ("sightings", "driver"),
    [
        pytest.param([[PASSENGER]] * 10, None, id="passenger alone"),
        pytest.param([[CLOSE]] * 10, CLOSE, id="close-up off centre"),
        pytest.param([[CLOSE]] * 20 + [[CLOSE, DRIVER]] * 2, DRIVER, id="driver seldom seen"),
        pytest.param([[CLOSE, DRIVER]] * 10, DRIVER, id="passenger nearer"),
        pytest.param([[DRIVER, Box(0.9, 0.3, 0.07)]] * 10, DRIVER, id="back seat"),
        pytest.param([[DRIVER]] * 20 + [[DRIVER, Box(0.95, 0.4, 0.12)]], DRIVER, id="passer-by"),
        pytest.param([[]] * 40 + [[DRIVER]], None, id="one false face"),
    ],
)
def test_seating(sightings, driver):
    assert find_seating(sightings, "left", False).driver == driver


def test_a_false_face_below_the_driver_does_not_take_their_sightings():
    leaning_in, hand = DRIVER._replace(x=0.75, size=0.24), DRIVER._replace(y=0.85)
    seating = find_seating([[leaning_in, hand], [DRIVER], [DRIVER]], "left", False)
    assert seating.is_driver(DRIVER, tracked=False)


def test_angles_do_not_depend_on_place_or_mirroring(vision):
    middle, aside = (observe_still(vision, cabin(place)) for place in (0.5, 0.85))
    flipped = observe_still(vision, cv2.flip(cabin(0.85), 1), mirrored=True)
    assert middle.gaze == pytest.approx((0, 0), abs=12)  # she looks into the camera
    assert middle.eye_openness > 0.6
    assert aside.gaze == pytest.approx(middle.gaze, abs=2)
    assert flipped.gaze == pytest.approx(middle.gaze, abs=4)


@pytest.mark.parametrize("shade", [15, 255], ids=["sunglasses", "glare"])
def test_hidden_eyes_give_the_heads_direction_and_no_closure(vision, shade):
    picture = cabin(0.6, size=1.4)
    [square] = vision.faces.everyone(picture)
    for iris in vision.faces.follow(picture, square).irises:
        cv2.ellipse(picture, iris[0].round().astype(int), (24, 17), 0, 0, 360, (shade,) * 3, -1)
    seen = observe_still(vision, picture)
    assert (seen.eyes_seen, seen.eye_openness, seen.gaze) == (0, None, seen.head)


def test_a_hidden_face_and_an_empty_place_are_told_apart(vision):
    picture = cabin(0.7)
    observer = Observer(vision, find_seating([vision.everyone(picture)], "left", False), False)
    observer.observe(0, picture)
    face = observer.last
    hidden = cv2.circle(picture.copy(), (round(face.x), round(face.y)), 40, (150,) * 3, -1)
    behind_a_hand, gone = observer.observe(1, hidden), observer.observe(2, cabin())
    assert (behind_a_hand.gaze, gone.gaze) == (None, None)
    assert gone.in_seat < VACATED < SEATED < behind_a_hand.in_seat


def test_a_covered_lens_an_empty_seat_and_night_are_told_apart():
    noise = np.random.default_rng(0).normal(0, 4, cabin().shape)

    def why(picture):
        return why_absent((picture + noise).clip(0, 255).astype(np.uint8))

    assert why(cabin()) == "no_face"
    assert why(0.08 * cabin()) == "too_dark"
    assert why(0 * cabin() + 10) == "camera_blocked"
    assert why(cv2.GaussianBlur(cabin(), (0, 0), 70) * (0.2, 0.3, 1)) == "camera_blocked"


def test_dlib_and_the_mesh_give_the_same_56_points(monkeypatch):
    predictor = next(Path("/usr/share/dlib").glob("*68*"), None)
    by_mesh = Vision(WorkerSettings().fetch_models("forest"))
    monkeypatch.setenv("GAZEWAY_DLIB_PREDICTOR", str(predictor or servers.absent("libdlib-data")))
    by_dlib = Vision(WorkerSettings().fetch_models("forest"))
    picture = cabin(0.5)
    mesh, dlib = (observe_still(vision, picture) for vision in (by_mesh, by_dlib))
    flipped = observe_still(by_mesh, cv2.flip(picture, 1), mirrored=True)
    assert by_dlib.estimator == "forest-dlib"
    for other in (dlib, flipped):
        assert np.linalg.norm(other.landmarks - mesh.landmarks, axis=1).max() < 0.15 * mesh.box.size


def test_yaw_is_positive_to_the_drivers_right_and_pitch_up(vision, data):
    right, up = (
        observe_still(vision, cv2.imread(next((data / "head-poses/p02").glob(pattern))))
        for pattern in ("s1_yaw*[w+]45_pitch*[h+]0.jpg", "s1_yaw*[w+]0_pitch*[h+]30.jpg")
    )
    assert min(right.gaze.yaw, right.head.yaw) > 30
    assert min(up.gaze.pitch, up.head.pitch) > 12


def test_infrared_faces_are_found(vision, data):
    for path in (data / "infrared").glob("*.jpg"):
        assert observe_still(vision, cv2.imread(path)).eye_openness > 0.5


def test_the_man_on_the_pictures_right_drives(vision, data):
    with av.open(data / "clips/two-people.mp4") as container:
        picture = next(container.decode(video=0)).to_ndarray(format="bgr24")
    assert observe_still(vision, picture).box.x > 0.6


def test_the_gaze_network_in_8_bits_stays_within_half_a_degree(vision, network, data):
    exact = Vision(WorkerSettings().fetch_models("onnx"), lambda path, **_: OnnxNetwork(path))
    stills = [*(data / "infrared").glob("*.jpg"), *(data / "head-poses").glob("*/s1_*h*0.jpg")]
    apart = [
        math.dist(*(observe_still(each, cv2.imread(path)).gaze for each in (vision, exact)))
        for path in sorted(stills)[::24]
    ]
    assert 0 < np.mean(apart) < 0.5


def test_glare_does_not_hide_a_turn_of_the_eyes(vision, network, data):
    _, picture = list(islice(read(data / "clips/desk-stare-right.mp4", 10), 5))[-1]
    washed = glare(picture, next(face_boxes(vision, picture)))
    plain, glaring = (observe_still(vision, each) for each in (picture, washed))
    assert plain.gaze.yaw - plain.head.yaw > 20
    assert glaring.gaze.yaw == pytest.approx(plain.gaze.yaw, abs=8)
