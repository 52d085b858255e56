"""Files as recorders write them, in formats that need more than PyAV's defaults."""

import struct
from datetime import UTC, datetime, timedelta

import av

from tests.support import clips

# Each ending, and how to write it.
FORMATS = {
    "h264": {},
    "h265": {"codec": "libx265", "format": "hevc"},
    "dav": {},
    "ps": {"format": "vob"},
    "mpg": {"codec": "mpeg2video"},
    "flv": {},
    "asf": {},
}


def write(path, scenes, fps):
    ending = path.suffix[1:]
    if ending == "dav":
        path.write_bytes(b"".join(_dav(write(path.with_suffix(".h264"), scenes, fps), fps)))
        return path
    return clips.write(path, scenes, fps, **FORMATS[ending])


def _dav(raw, fps):
    """Dahua's frames, in the layout of FFmpeg's libavformat/dhav.c, which has no muxer."""
    with av.open(raw) as container:
        stream = container.streams.video[0]
        about = bytes([0x80, 0, stream.width // 8, stream.height // 8, 0x81, 0, 8, fps])
        for number, packet in enumerate(p for p in container.demux(stream) if p.size):
            at = datetime(2026, 3, 1, 8, 0, 55, tzinfo=UTC) + timedelta(seconds=number // fps)
            date = (at.year - 2000) << 26 | at.month << 22 | at.day << 17
            date |= at.hour << 12 | at.minute << 6 | at.second
            kind, length = 0xFD if packet.is_keyframe else 0xFC, 40 + packet.size
            ticks = (60_000 + 1000 * number // fps) % 65536
            head = struct.pack("<4sB3xIIIHBx", b"DHAV", kind, number, length, date, ticks, 8)
            yield head + about + bytes(packet) + struct.pack("<4sI", b"dhav", length)
