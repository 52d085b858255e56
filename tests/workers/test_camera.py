"""The cameras that an agent reads."""

from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest

from gazeway_workers.agent import camera
from tests.support import clips
from tests.support.rtsp import rtsp_camera


@pytest.mark.parametrize(
    "quirk", [{"damaged": 7}, {"title": b"Kabine f\xfcr Fahrer"}, {"udp": True}], ids=repr
)
def test_a_network_cameras_quirks_cost_no_connection(tmp_path, quirk):
    pictures = [(0.1, picture[:64, :64]) for _, picture in clips.swaying(clips.cabin(), 1)]
    with (
        rtsp_camera(clips.write(tmp_path / "loop.mp4", pictures), **quirk) as address,
        closing(camera.open_source(address, False, pytest.fail)) as frames,
    ):
        assert [frame.decoded.width for frame in islice(frames, 14)] == [64] * 14


def test_a_usb_camera_is_asked_for_more_than_its_smallest_picture(monkeypatch):
    class Device:
        def __init__(self, number):
            self.asked = {cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FRAME_WIDTH: 640}
            self.set, self.grab, self.release = self.asked.__setitem__, lambda: True, list

        def retrieve(self):
            size = self.asked[cv2.CAP_PROP_FRAME_HEIGHT], self.asked[cv2.CAP_PROP_FRAME_WIDTH]
            return True, np.zeros((*size, 3), np.uint8)

    monkeypatch.setattr(cv2, "VideoCapture", Device)
    assert next(camera.open_source("0", False, pytest.fail)).bgr().shape == (720, 1280, 3)
