"""Finding the cabin in a file, wherever and however it lies."""

import av
import cv2
import numpy as np
import pytest

from gazeway_workers.clips.survey import survey
from gazeway_workers.clips.watcher import watch
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.plan import View, plan_video
from tests.support import clips

CABIN, ROAD = clips.cabin(0.7), 255 - clips.cabin()


def found(vision, path):
    with path.open("rb") as file:
        result = survey(vision, file, "left", False)
        seen = list(watch(vision, file, result.segments[0], result.seating, False, 10))
    assert [o.gaze is not None for o in seen] == [True] * 10
    return result.segments[0].view


@pytest.mark.parametrize(
    ("picture", "view"),
    [
        (np.rot90(CABIN, 2), View(turns=2)),
        (np.hstack([CABIN, ROAD]), View(half=0)),
        (np.hstack([ROAD, CABIN]), View(half=1)),
    ],
)
def test_a_turned_or_shared_picture(vision, tmp_path, picture, view):
    assert found(vision, clips.write(tmp_path / "a.mp4", [(1, picture)])) == view


def with_inset(cabin, right, low, margin=0):
    road = cv2.resize(ROAD[::40, ::40], (960, 540), interpolation=cv2.INTER_CUBIC)
    left, top = 640 - margin if right else margin, 360 - margin if low else margin
    road[top : top + 180, left : left + 320] = cv2.resize(cabin, (320, 180))
    return road


@pytest.mark.parametrize(
    ("right", "low", "margin", "inset"),
    [
        (False, False, 0, (0, 0, 320, 180)),
        (True, False, 10, (630, 0, 960, 190)),
        (False, True, 10, (0, 350, 330, 540)),
        (True, True, 0, (640, 360, 960, 540)),
    ],
)
def test_a_cabin_set_into_a_corner_of_the_road(vision, tmp_path, right, low, margin, inset):
    picture = with_inset(clips.cabin(0.3, 0.7), right, low, margin)
    view = found(vision, clips.write(tmp_path / "a.mp4", [(1, picture)]))
    assert np.multiply(view.inset, (960, 540) * 2) == pytest.approx(inset, abs=2)


def test_a_passenger_in_an_inset_on_the_drivers_side_is_no_driver(vision, tmp_path):
    seating = surveyed(vision, tmp_path / "a.mp4", [(1, with_inset(clips.cabin(0.2), True, False))])
    assert (seating.driver, len(seating.others)) == (None, 1)


@pytest.mark.parametrize("scale", [1, 4])
def test_a_test_pattern_is_no_driver(vision, tmp_path, scale):
    source = f"testsrc2=size=160x90:duration=5:rate=10,scale={160 * scale}:-1"
    with av.open(source, format="lavfi") as pattern:
        scenes = [(0.1, frame.to_ndarray(format="bgr24")) for frame in pattern.decode()]
    assert surveyed(vision, tmp_path / "a.mp4", scenes).driver is None


@pytest.mark.parametrize("track", [0, 1])
def test_two_tracks_in_either_order(vision, tmp_path, track):
    with av.open(tmp_path / "a.mkv", "w") as container:
        streams = [container.add_stream("mpeg4", 10, width=640, height=360) for _ in range(2)]
        for tick in range(10):
            for stream in streams:
                frame = av.VideoFrame.from_ndarray(
                    CABIN if stream.index == track else ROAD, "bgr24"
                )
                frame.pts = tick
                container.mux(stream.encode(frame))
    assert found(vision, tmp_path / "a.mkv") == View(track)


@pytest.mark.parametrize("name", ["desk-stare-right.mp4", "cabin-night-glasses.mp4"])
def test_a_real_face_upside_down_is_not_taken_as_upright(vision, data, tmp_path, name):
    with (data / "clips" / name).open("rb") as file:
        shown = pictures(file, plan_video(file).segments[:1], 1)
        scenes = [(0.2, np.rot90(picture, 2)) for _, picture in shown]
    with clips.write(tmp_path / "a.mp4", scenes).open("rb") as file:
        assert survey(vision, file, "left", False).segments[0].view == View(turns=2)


def surveyed(vision, path, scenes):
    with clips.write(path, scenes).open("rb") as file:
        return survey(vision, file, "left", False).seating


def test_a_few_frames_of_someone_mid_picture_do_not_make_them_the_driver(vision, tmp_path):
    alone, both = clips.cabin(0.45), clips.cabin(0.45, 0.8)
    seating = surveyed(vision, tmp_path / "a.mp4", [(1, alone), (2, both)] * 3 + [(1, alone)])
    assert seating.driver.x == pytest.approx(0.8, abs=0.03)


def test_the_last_clips_cabin_spares_the_search_only_where_it_still_holds(vision, tmp_path):
    def after(last, picture, seat="left"):
        looks = []
        with clips.write(tmp_path / "a.mp4", [(3, picture)]).open("rb") as file:
            found = survey(vision, file, seat, False, lambda: looks.append(1), last)
        return found.cabin, len(looks)

    last, looks = after(None, both := clips.cabin(0.3, 0.7))
    assert (after(last, both), looks > 2) == ((last, 2), True)
    assert after(last, both, "right")[0].driver.x == pytest.approx(0.3, abs=0.03)
    assert after(last, np.rot90(both, 2))[0].view == View(turns=2)
    assert after(last, clips.cabin(0.2))[0] is None


def test_only_a_seat_that_is_empty_throughout_goes_unwatched(vision, tmp_path):
    empty = [(2, clips.cabin())]
    assert surveyed(vision, tmp_path / "a.mp4", empty).absence == "no_face"
    assert surveyed(vision, tmp_path / "b.mp4", [*empty, (2, 0 * CABIN)]).absence is None
    assert surveyed(vision, tmp_path / "c.mp4", [*empty, (1, CABIN), *empty]).driver


def test_the_back_of_a_head_on_its_side_is_no_face(vision, data, tmp_path):
    with (data / "clips/cabin-no-usable-face.mp4").open("rb") as file:
        scenes = [(0.1, np.rot90(p)) for _, p in pictures(file, plan_video(file).segments, 1)]
    assert surveyed(vision, tmp_path / "a.mp4", scenes).driver is None
