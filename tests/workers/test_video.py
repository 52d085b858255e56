import io
from dataclasses import replace

import numpy as np
import pytest

from gazeway_models.errors import InputError
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.evidence import cut_evidence
from gazeway_workers.video.plan import plan_video
from tests.support import clips
from tests.support.browser import browser


def numbered(path, seconds=20, fps=25, **how):
    """Each frame's shade is its number, in two digits of base 25."""
    scenes = [
        (
            1 / fps,
            np.repeat([10 * (n // 25), 10 * (n % 25)], 32 * 64 * 3).reshape(64, 64, 3).astype("u1"),
        )
        for n in range(seconds * fps)
    ]
    return clips.write(path, scenes, fps, **how)


def watched(path, fps):
    with path.open("rb") as file:
        plan = plan_video(file)
        frames = [
            (round(t, 3), 25 * round(picture[:24].mean() / 10) + round(picture[40:].mean() / 10))
            for segment in plan.segments
            for t, picture in pictures(file, [segment], fps)
            if t >= segment.start
        ]
    return plan, frames


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mp4", {}),
        ("a.mkv", {"first_tick": 900}),
        ("a.ts", {"first_tick": 90_000}),
        ("a.avi", {"codec": "mjpeg"}),
        ("h264.avi", {}),
    ],
)
def test_the_segments_hold_every_frame_once_at_its_time(tmp_path, name, how):
    plan, frames = watched(numbered(tmp_path / name, **how), None)
    assert (plan.duration, len(plan.segments), plan.warnings) == (20, 3, ())
    assert frames == [(n / 25, n) for n in range(500)]


def test_the_frames_picked_do_not_depend_on_the_segments(tmp_path):
    plan, frames = watched(path := numbered(tmp_path / "a.mp4"), 10)
    with path.open("rb") as file:
        whole = pictures(file, [replace(plan.segments[0], end=20)], 10)
        assert [t for t, _ in frames] == [round(t, 3) for t, _ in whole]
    assert [number * 10 // 25 for _, number in frames] == list(range(200))
    assert all(number == round(25 * t) for t, number in frames)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello, this is text" * 100, "not a video"),
        (b"ffconcat version 1.0\nfile other.mp4\n", "not a video"),
        (
            b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
            "not a video",
        ),
    ],
)
def test_what_is_not_a_video_gets_one_sentence(tmp_path, monkeypatch, content, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("other.mp4", "other.ts"):
        numbered(tmp_path / name, 1)
    with pytest.raises(InputError, match=cause):
        plan_video(io.BytesIO(content))


def test_a_cut_off_file_says_so(tmp_path):
    plain = numbered(tmp_path / "a.mp4").read_bytes()
    with pytest.raises(InputError, match="no index"):
        plan_video(io.BytesIO(plain[: len(plain) // 2]))
    indexed = numbered(tmp_path / "b.mp4", options={"movflags": "faststart"}).read_bytes()
    plan = plan_video(io.BytesIO(indexed[: len(indexed) * 3 // 4]))
    assert 5 < plan.duration < 19
    assert "cut off" in plan.warnings[0]


@pytest.mark.parametrize("second_start", [0, 90_000])
def test_timestamps_that_jump_are_counted_on(tmp_path, second_start):
    parts = [
        numbered(tmp_path / "a.ts", 10, first_tick=tick).read_bytes()
        for tick in (100, second_start)
    ]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    plan, frames = watched(tmp_path / "a.ts", None)
    assert frames == [(n / 25, n % 250) for n in range(500)]
    assert "jump at 10.0 s" in plan.warnings[0]


def test_damage_costs_some_frames_and_falsifies_none(tmp_path):
    content = bytearray(numbered(tmp_path / "a.mp4").read_bytes())
    middle = len(content) // 3
    content[middle : middle + 300] = b"\xff" * 300
    (tmp_path / "a.mp4").write_bytes(content)
    _, frames = watched(tmp_path / "a.mp4", None)
    assert 400 < len(frames) < 500
    assert all(number == round(25 * t) for t, number in frames)


def test_an_evidence_clip_plays_in_a_browser(tmp_path, cabin_clip):
    with cabin_clip.open("rb") as file:
        files = cut_evidence(file, plan_video(file).segments[0], None, 5, (2, 10))
    (tmp_path / "clip.mp4").write_bytes(files["clip"])
    (tmp_path / "page.html").write_text("<video src=clip.mp4 autoplay muted></video>")
    with browser() as page:
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_function("document.querySelector('video').currentTime > 0.2")
        assert page.evaluate("document.querySelector('video').duration") == pytest.approx(
            8, abs=0.2
        )
