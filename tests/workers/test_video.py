import io
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from gazeway_models.attention.near_misses import Moment
from gazeway_models.errors import InputError
from gazeway_models.vision.crop import Square
from gazeway_workers.clips.tasks import StillsTask
from gazeway_workers.queue.jobs import Job
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.container import SUFFIXES
from gazeway_workers.video.decode import METER, frames, pictures
from gazeway_workers.video.evidence import cut_evidence, frames_at
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import View, plan_video
from gazeway_workers.worker.jobs import do_job
from tests.support import clips, recorders
from tests.support.browser import browser


def numbered(path, seconds=20, fps=25, write=clips.write, **how):
    """Each frame's shade is its number, in two digits of base 25."""
    scenes = [
        (
            1 / fps,
            np.repeat([10 * (n // 25), 10 * (n % 25)], 32 * 64 * 3).reshape(64, 64, 3).astype("u1"),
        )
        for n in range(seconds * fps)
    ]
    return write(path, scenes, fps, **how)


def watched(path, fps):
    with path.open("rb") as file:
        plan = plan_video(file)
        seen = [
            (round(t, 3), 25 * round(picture[:24].mean() / 10) + round(picture[40:].mean() / 10))
            for segment in plan.segments
            for t, picture in pictures(file, [segment], fps)
            if t >= segment.start
        ]
    return plan, seen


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
    plan, seen = watched(numbered(tmp_path / name, **how), None)
    assert (plan.duration, len(plan.segments), plan.warnings) == (20, 3, ())
    assert seen == [(n / 25, n) for n in range(500)]


@pytest.mark.parametrize("ending", recorders.FORMATS)
def test_so_do_those_of_recorders_files(tmp_path, ending):
    path = numbered(tmp_path / f"a.{ending}", write=recorders.write)
    plan, seen = watched(path.rename(tmp_path / "no-ending"), None)
    assert (len(plan.segments), path.suffix in SUFFIXES) == (3, True)
    assert len(plan.warnings) == (ending in ("h264", "h265"))
    # With dozens of these tiny frames to a pack, FFmpeg gives its stamp to a neighbour at times.
    slack = 0.081 if ending in ("ps", "mpg") else 0.002
    assert plan.duration == pytest.approx(20, abs=slack)
    assert [t for t, _ in seen] == pytest.approx([n / 25 for _, n in seen], abs=slack)
    assert len({n for _, n in seen}) >= 500 - 100 * slack


@pytest.mark.parametrize("ending", ["mp4", "mkv", "ts"])
def test_slow_frames_out_of_order_are_no_jump_of_the_clock(tmp_path, ending):
    scenes = [(0.5, np.roll(clips.cabin(0.5)[::4, ::4], n, axis=1)) for n in range(30)]
    path = clips.write(tmp_path / f"a.{ending}", scenes, 2, key_seconds=60)
    with av.open(path) as container:
        stamps = [float(p.pts * p.time_base) for p in container.demux() if p.size]
    assert max(np.maximum.accumulate(stamps) - stamps) >= 1.5
    plan, seen = watched(path, None)
    assert (plan.duration, plan.warnings) == (15, ())
    assert [t for t, _ in seen] == [n / 2 for n in range(30)]


def test_the_frames_picked_do_not_depend_on_the_segments(tmp_path):
    plan, seen = watched(path := numbered(tmp_path / "a.mp4"), 10)
    with path.open("rb") as file:
        whole = pictures(file, [replace(plan.segments[0], end=20)], 10)
        assert [t for t, _ in seen] == [round(t, 3) for t, _ in whole]
    assert [number * 10 // 25 for _, number in seen] == list(range(200))
    assert all(number == round(25 * t) for t, number in seen)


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
    plan, seen = watched(tmp_path / "a.ts", None)
    assert seen == [(n / 25, n % 250) for n in range(500)]
    assert "jump at 10.0 s" in plan.warnings[0]


def test_damage_costs_some_frames_and_falsifies_none(tmp_path):
    content = bytearray(numbered(tmp_path / "a.mp4").read_bytes())
    middle = len(content) // 3
    content[middle : middle + 300] = b"\xff" * 300
    (tmp_path / "a.mp4").write_bytes(content)
    _, seen = watched(tmp_path / "a.mp4", None)
    assert 400 < len(seen) < 500
    assert all(number == round(25 * t) for t, number in seen)


def test_one_job_cuts_each_still_at_its_own_moment(cabin_clip):
    blobs = WorkerSettings().blobs()
    with cabin_clip.open("rb") as file:
        first, second, _ = plan_video(file).segments
    blobs.reading = lambda _: cabin_clip.open("rb")
    shots = [(Moment(t, "lap"), at) for t, at in ((6.5, first), (99, second), (9, second))]
    job = Job(id="j", estimator="", task=StillsTask(video="v", driver=None, shots=shots))
    files = do_job(job, None, blobs, lambda: None).files
    stills = {name: cv2.imdecode(np.frombuffer(f, np.uint8), 0) for name, f in files.items()}
    assert {name: still.max() < 10 for name, still in stills.items()} == {"0": False, "2": True}


def test_stills_and_strips_decode_no_frame_twice_and_skip_what_lies_between(cabin_clip):
    decoded, times = [], (1.2, 1.5, 1.5, 2.2, 7.5, 8.1, 18.4)

    def noting(frames):
        return (decoded.append(round(frame.t, 1)) or frame for frame in frames)

    with cabin_clip.open("rb") as file:
        shots = [(t, [s for s in plan_video(file).segments if s.start <= t][-1]) for t in times]
        token = METER.set(noting)
        found = {index: round(frame.t, 1) for index, frame in frames_at(file, shots[::-1])}
        METER.reset(token)
    assert found == dict(enumerate(times[::-1]))
    assert len(set(decoded)) == len(decoded) < 45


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


@pytest.mark.parametrize(
    ("pixels", "tags"),
    [
        ("yuv420p", {}),
        ("yuv420p", {"colorspace": "bt709"}),
        ("yuvj420p", {}),
        ("yuvj422p", {}),
        ("yuv420p10le", {}),
        ("gray", {}),
    ],
)
@pytest.mark.parametrize("view", [View(), View(half=1, turns=1)])
def test_a_crop_of_the_planes_is_a_crop_of_the_picture(tmp_path, pixels, tags, view):
    with av.open(tmp_path / "a.mkv", "w") as container:
        stream = container.add_stream(
            "libx264", width=640, height=360, pix_fmt=pixels, options=tags
        )
        container.mux(stream.encode(av.VideoFrame.from_ndarray(clips.cabin(0.7), "bgr24")))
        container.mux(stream.encode())
    with (tmp_path / "a.mkv").open("rb") as file:
        [frame] = frames(file, plan_video(file).seen_as(view).segments, None)
    for square in (Square(150, 150, 100, 0.3), Square(10, 300, 600, -0.4), Square(-500, 0, 200)):
        planes, picture = (square.cut(each, 64) for each in (frame.planes(), frame.bgr()))
        assert cv2.absdiff(planes, picture).mean() < 2


@pytest.mark.parametrize("turns", [0, 1])
def test_pixels_that_are_not_square_are_stretched_in_each_crop(turns):
    squeezed = cv2.resize(clips.cabin(0.7), (320, 360), interpolation=cv2.INTER_AREA)
    decoded = av.VideoFrame.from_ndarray(squeezed, "bgr24").reformat(format="yuv420p")
    frame, crops = Frame(0, decoded, 2, View(turns=turns)), []
    for each in (frame.planes(), frame.bgr()):
        height, width = each.shape[:2]
        crops.append(Square(0.6 * width, 0.4 * height, 0.4 * width, 0.3).cut(each, 64))
    assert cv2.absdiff(*crops).mean() < 4


def test_frames_that_nothing_refers_to_are_skipped_and_the_rest_are_unchanged(tmp_path):
    scenes = [(1 / 30, np.roll(clips.cabin(0.5), n, axis=1)) for n in range(60)]
    with clips.write(tmp_path / "a.mp4", scenes, 30).open("rb") as file:
        segments = plan_video(file).segments
        every = dict(pictures(file, segments, None))
        spared = list(frames(file, segments, 30, sure_fps=15))
    assert 30 <= len(spared) < 45
    assert all(np.array_equal(frame.bgr(), every[frame.t]) for frame in spared)


@pytest.mark.parametrize("box", [b"pasp", b"free"])
def test_wide_pixels_are_widened_whether_or_not_the_container_states_them(tmp_path, box):
    with av.open(path := tmp_path / "wide.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=10, width=64, height=64)
        stream.codec_context.sample_aspect_ratio = 2
        container.mux(stream.encode(av.VideoFrame(64, 64, "yuv420p")) + stream.encode())
    content = bytearray(path.read_bytes().replace(b"pasp", box))
    if box == b"free":  # the track's header has its width as shown, too
        at = content.index(b"tkhd") + 80
        content[at : at + 2] = (64).to_bytes(2)
    file = io.BytesIO(content)
    [(_, picture)] = pictures(file, plan_video(file).segments, None)
    assert picture.shape == (64, 128, 3)
