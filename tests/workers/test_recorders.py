"""Recorders' files give their length and events, as an MP4 does."""

import numpy as np
import pytest

from gazeway_models.speeds import Speeds
from gazeway_workers.offline.drive import analyze_drive
from gazeway_workers.offline.footage import Camera
from tests.support import clips, recorders

CABIN = clips.cabin(0.7)[:352:2, ::2]
SCENES = [(1, CABIN), (7, np.zeros_like(CABIN)), (1, CABIN)]


def outcome(path, **given):
    footage, analysis = analyze_drive(path, Camera("onnx", "left", mirrored=False), fps=2, **given)
    return footage.duration, [(e.type, e.start, e.end) for e in analysis.events]


def about(seconds):
    return pytest.approx(seconds, abs=0.3)


@pytest.mark.parametrize("ending", recorders.FORMATS)
def test_a_covered_lens_in_each_format(tmp_path, ending):
    path = recorders.write(tmp_path / f"a.{ending}", SCENES, 10)
    assert outcome(path) == (about(9), [("camera_blocked", about(1), about(8))])


def test_a_covered_lens_at_two_frames_a_second(tmp_path):
    path = clips.write(tmp_path / "a.mp4", SCENES, 2, key_seconds=60)
    assert outcome(path) == (9, [("camera_blocked", about(1), about(8))])


def test_a_real_cameras_test_pattern_with_a_stream_that_turns_up_late(data):
    # By its own GPS the car stands, so it is given a speed.
    found = outcome(data / "telemetry/novatek.TS", speeds=Speeds(kmh=[50]))
    assert found == (10, [("driver_not_visible", 0, about(10))])
