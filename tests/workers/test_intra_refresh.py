"""H.264 that refreshes its picture a strip at a time, and so has one whole key frame."""

from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from gazeway_workers.video import seek
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.evidence import cut_evidence
from gazeway_workers.video.plan import plan_video
from gazeway_workers.video.sampling import glimpse, sample
from tests.support import clips

FPS, SECONDS = 25, 20
SCENE = cv2.resize(clips.cabin(0.5), (256, 64))


def refreshed(path, period, b_frames=0, refresh=True):
    settings = f"intra-refresh={refresh:d}:keyint={period}:scenecut=0:bframes={b_frames}"
    with av.open(path, "w") as container:
        options = {"preset": "veryfast", "x264-params": settings}
        stream = container.add_stream("libx264", FPS, options, width=256, height=64)
        for n in range(FPS * SECONDS):
            frame = av.VideoFrame.from_ndarray(np.roll(SCENE, n, axis=0), "bgr24")
            frame.pts, frame.time_base = n, Fraction(1, FPS)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def played(path):
    with av.open(path) as container:
        return [frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)]


def watched(file):
    return [
        (round(t * FPS), picture)
        for segment in plan_video(file).segments
        for t, picture in pictures(file, [segment], None)
        if t >= segment.start
    ]


def wrong(seen, truth):
    return [n for n, picture in seen if cv2.absdiff(picture, truth[n]).mean() > 1]


@pytest.mark.parametrize("ending", ["mp4", "mkv", "ts", "avi"])
@pytest.mark.parametrize(("period", "b_frames"), [(8, 3), (25, 0), (25, 3), (48, 0), (200, 0)])
def test_the_segments_hold_every_frame_once_and_whole(tmp_path, ending, period, b_frames):
    with (path := refreshed(tmp_path / f"a.{ending}", period, b_frames)).open("rb") as file:
        assert len(plan_video(file).segments) > 1
        seen = watched(file)
    assert [n for n, _ in seen] == list(range(FPS * SECONDS))
    assert wrong(seen, played(path)) == []


def test_the_frames_picked_do_not_depend_on_the_segments(tmp_path):
    with refreshed(tmp_path / "a.mp4", 25, 3).open("rb") as file:
        segments = plan_video(file).segments
        apart = [t for s in segments for t, _ in pictures(file, [s], 10) if t >= s.start]
        assert apart == [t for t, _ in pictures(file, [replace(segments[0], end=SECONDS)], 10)]


def test_evidence_is_cut_from_within_a_sweep(tmp_path):
    with refreshed(tmp_path / "a.mp4", 50).open("rb") as file:
        plan = plan_video(file)
        moment = plan.key_frame(3).start + 0.2
        assert "still" in cut_evidence(file, plan.segments[0], None, moment, None)


@pytest.mark.parametrize("period", [8, 50, 490])
def test_the_survey_gets_whole_pictures_from_all_over(tmp_path, period):
    with (path := refreshed(tmp_path / "a.mp4", period)).open("rb") as file:
        plan, truth = plan_video(file), played(path)
        few, many = glimpse(file, plan), list(sample(file, plan, 24))
    times = [t for t, _ in many]
    assert len(few) >= 2
    assert times == sorted(set(times))
    assert np.diff([0, *times, SECONDS]).max() < SECONDS / 4
    for t, planes in few + many:
        luma = cv2.cvtColor(truth[round(t * FPS)], cv2.COLOR_BGR2YUV_I420)[:64]
        assert cv2.absdiff(planes.y, luma).mean() < 3


def test_damage_lasts_until_a_sweep_has_passed(tmp_path):
    truth = played(path := refreshed(tmp_path / "a.mp4", 25))
    with av.open(path) as container:
        at = [packet.pos for packet in container.demux(video=0)][60]
    content = bytearray(path.read_bytes())
    content[at : at + 8] = b"\xff" * 8
    path.write_bytes(content)
    with path.open("rb") as file:
        seen = watched(file)
    lost = set(range(FPS * SECONDS)) - {n for n, _ in seen}
    assert {60} <= lost <= set(range(60, 60 + 2 * 25))
    assert wrong(seen, truth) == []


def test_an_ordinary_file_is_opened_once_for_a_segment(tmp_path, monkeypatch):
    opened, open_video = [], seek.open_video
    monkeypatch.setattr(seek, "open_video", lambda *a, **k: opened.append(a) or open_video(*a, **k))
    with refreshed(tmp_path / "a.mp4", 25, 3, refresh=False).open("rb") as file:
        assert len(watched(file)) == FPS * SECONDS
    assert len(opened) == 3
