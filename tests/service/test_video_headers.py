"""Videos beyond the limits are refused from their headers, and no others are."""

import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from fastapi import HTTPException
from hypothesis import given
from hypothesis import strategies as st

from gazeway_service.api.video_headers import WINDOW, HeaderCheck
from tests.support import clips

NOISE = np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8)


def written(path, picture, stamps, **options):
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream("mjpeg", 1, pix_fmt="yuvj420p", options={"qmax": "2"})
        stream.height, stream.width = picture.shape[:2]
        for second in stamps:
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = second, Fraction(1)
            container.mux(stream.encode(frame))
    return path.read_bytes()


def refusal(content, piece=50_000):
    """The reason, and how many bytes had arrived by then."""
    check, sent = HeaderCheck(), 0
    try:
        for sent in range(piece, len(content) + piece, piece):
            check.feed(content[sent - piece : sent])
        check.finish()
    except HTTPException as error:
        return error.detail, sent
    return None, sent


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headers")
    kinds = {"mp4": {}, "mov": {"movflags": "faststart"}, "mkv": {}, "avi": {}}
    return {end: written(folder / f"a.{end}", NOISE, range(4), **how) for end, how in kinds.items()}


@pytest.mark.parametrize("piece", [1000, 10**7])
@pytest.mark.parametrize(
    ("ending", "layout"), [("mp4", ">HH"), ("mov", ">HH"), ("mkv", ">HxxH"), ("avi", "<II")]
)
def test_too_many_pixels(sound, ending, layout, piece):
    content = sound[ending]
    assert len(content) > 4 * WINDOW
    assert refusal(content, piece)[0] is None
    before, after = (bytearray(struct.pack(layout, *size)) for size in ((640, 480), (9000, 5000)))
    if ending == "mkv":
        before[2:4] = after[2:4] = b"\xba\x82"
    reason, sent = refusal(content.replace(before, after), piece)
    assert reason == "A picture of 9000x5000 is larger than 8K."
    assert sent <= WINDOW + piece or ending == "mp4"  # whose index comes last


@pytest.mark.parametrize(
    ("ending", "codec", "layout"), [("asf", "wmv2", "<I"), ("flv", "flv", ">d")]
)
def test_too_many_pixels_in_asf_and_flv(tmp_path, ending, codec, layout):
    content = clips.write(tmp_path / f"a.{ending}", [(0.1, NOISE)], codec=codec).read_bytes()
    assert refusal(content)[0] is None
    for before, after in (640, 9000), (480, 5000):
        content = content.replace(struct.pack(layout, before), struct.pack(layout, after))
    assert refusal(content)[0] == "A picture of 9000x5000 is larger than 8K."


def test_too_many_hours_are_refused_and_nothing_is_kept(service, data_dir, tmp_path):
    content = written(tmp_path / "a.mp4", NOISE[:16, :16].copy(), range(0, 25 * 3600, 30))
    answer = service.post("/drivers/d1/recordings", files={"video": content})
    assert (answer.status_code, "25.0 hours" in answer.json()["detail"]) == (413, True)
    assert service.items("/drivers") == []
    assert not list((data_dir / "blobs").glob("videos/*"))


def test_a_jump_of_the_clock_is_no_length(tmp_path):
    assert refusal(written(tmp_path / "a.mp4", NOISE, [0, 1, 90_000, 90_001]))[0] is None


@given(st.sampled_from(["mov", "mkv", "avi"]), st.integers(0, 700), st.binary(max_size=12))
def test_a_damaged_header_gives_a_refusal_or_nothing(sound, ending, at, damage):
    content = sound[ending][:at] + damage + sound[ending][at + len(damage) : 2 * WINDOW]
    for length in (at + 20, len(content)):
        reason, _ = refusal(content[:length])
        assert reason is None or "8K" in reason or "hours" in reason
