"""Finding the cabin in a file, wherever and however it lies."""

import av
import numpy as np
import pytest

from gazeway_workers.seeing import survey, watch
from gazeway_workers.video.plan import View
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
