"""Storage and interpolation follow from each signal's declaration."""

import base64
import zlib
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.errors import InputError
from gazeway_models.observation import Angles, Box, Observation
from gazeway_models.signals.columns import SIGNALS
from gazeway_models.signals.interpolation import interpolate
from tests.support.timelines import observe

# As release 0.1.0 wrote it.
VERSION_1 = base64.b64decode(
    "UEsDBC0AAAAIAAAAIQCksZ+q//////////8LABQAdmVyc2lvbi5ucHkBABAAiAAAAAAAAABGAAAAAAAAAJvsF+obEMnI"
    "UMZQrZ6SWpxcpG6loG6TaaGuo6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5Gpo6CrUKFAEuRgYIAABQSwMELQAA"
    "AAgAAAAhAOzVaG3//////////wkAFAB0YWJsZS5ucHkBABAAoAEAAAAAAACjAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxc"
    "pG6loF5Taqiuo6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GiYWOgpmmjoKtQrkAq6UFIUXL14wMDADAQMSaK0G"
    "kf8ZGsDkfzipexks/b8BTP6Hk1u9sQoziLwBq6+H6EKQl3Wxqw9djV29t+QcdCEwGbECxGKqRZecUAAiGevQxU9YYDcf"
    "pJiRkQEDAABQSwMELQAAAAgAAAAhAAOqrO7//////////w0AFABsYW5kbWFya3MubnB5AQAQAJQAAAAAAAAAWgAAAAAA"
    "AACb7BfqGxDJyFDGUK2eklqcXKRupaBeU2qorqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGBjoKhpo6CrUK"
    "5AIuBiA4wsnA0CHMwGDKw8DgI8vAAABQSwECLQMtAAAACAAAACEApLGfqkYAAACIAAAACwAAAAAAAAAAAAAAgAEAAAAA"
    "dmVyc2lvbi5ucHlQSwECLQMtAAAACAAAACEA7NVobaMAAACgAQAACQAAAAAAAAAAAAAAgAGDAAAAdGFibGUubnB5UEsB"
    "Ai0DLQAAAAgAAAAhAAOqrO5aAAAAlAAAAA0AAAAAAAAAAAAAAIABYQEAAGxhbmRtYXJrcy5ucHlQSwUGAAAAAAMAAwCr"
    "AAAA+gEAAAAA"
)


def values_of(field):
    """Any value that is as precise as the signal is stored."""
    if words := get_args(field.type):
        return st.sampled_from(words)
    steps, circular = field.signal.steps, field.signal.interpolation == "circular"
    low, high = (0, 359) if circular else np.clip(field.signal.range, -1000, 1000).tolist()
    number = st.integers(round(low * steps), round(high * steps)).map(lambda n: n / steps)
    return st.just(field.default) | st.builds(field.type, *[number] * len(field.columns))


TIMES = st.integers(0, 86_400_000).map(lambda n: n / 1000)
SEEN = st.builds(Observation, TIMES, **{name: values_of(f) for name, f in SIGNALS.items()})


@settings(derandomize=True, max_examples=60)
@given(st.lists(SEEN, max_size=5))
def test_a_chunk_keeps_every_signal(seen):
    assert chunks.decode(chunks.encode(seen)) == seen


def test_a_chunk_keeps_landmarks_with_their_frames():
    seen = observe([(1, "road"), (1, "too_dark")], noise=3)
    seen[3] = replace(seen[3], landmarks=np.linspace(0, 1, 112).reshape(56, 2))
    stored = chunks.decode(chunks.encode(seen))
    assert stored == seen
    assert stored[3].landmarks == pytest.approx(seen[3].landmarks, abs=1e-4)
    assert stored[4].landmarks is None


def test_an_unknown_signal_has_no_column():
    body = zlib.decompress(chunks.encode([Observation(0, phone=0.5)])[1:])
    assert body.startswith(b'{"rows":1,"steps":{"t":1000,"phone":100}}\n')


def test_columns_are_read_by_their_own_names_and_steps():
    header = b'{"rows":1,"steps":{"pulse":1,"speed_kmh":2,"t":10}}\n'
    content = b"\x02" + zlib.compress(header + np.array([70, 101, 15], "<i4").tobytes())
    assert chunks.decode(content) == [Observation(1.5, speed_kmh=50.5)]


def test_a_chunk_of_version_1_opens_whole():
    stored = chunks.decode(VERSION_1)
    absences = "no_face", "too_dark", "camera_blocked", "frozen"
    assert stored == [
        Observation(0.1, Angles(-12.3, 4.5), Angles(-7.5, 2), -4.5, 0.85, 0.75, Box(0.6, 0.4, 0.2)),
        Observation(0.2, Angles(0, 0)),
        *(Observation(1 + n, eyes_seen=0, absence=why) for n, why in enumerate(absences)),
    ]
    assert stored[0].landmarks.tolist() == [[0.25, 0.5], [0.3125, 0.75]]
    assert stored[1].landmarks is None


def test_a_chunk_from_a_later_version_is_refused():
    with pytest.raises(InputError, match="newer Gazeway"):
        chunks.decode(bytes([chunks.VERSION + 1]))


def test_each_signal_is_interpolated_in_its_own_way():
    before = Observation(0, Angles(0, 8), speed_kmh=40, course=350, phone=0, mouth_openness=0.5)
    after = Observation(4, Angles(4, 0), speed_kmh=80, course=10, phone=1)
    assert [interpolate(before, after, t) for t in (1, 3)] == [
        Observation(1, Angles(1, 6), speed_kmh=50, course=355, phone=0, mouth_openness=0.5),
        Observation(3, Angles(3, 2), speed_kmh=70, course=5, phone=1),
    ]
