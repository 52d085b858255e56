"""Files as dashcams write them."""

import struct
from datetime import timedelta

import av

from tests.support import clips

KNOT = 1.852


def closure_clip(data, path):
    """4 s, in the second half of which the eyes are shut."""
    with av.open(data / "clips/desk-eyes-closed.mp4") as video:
        frames = [f for f in video.decode(video=0) if 2.4 <= f.time < 6.4][::3]
        scenes = [
            (0.1, f.to_ndarray(width=f.width // 4 * 2, height=f.height // 4 * 2, format="bgr24"))
            for f in frames
        ]
    return clips.write(path, scenes)


def with_gps(path, start, speeds):
    """Adds a fix a second in Novatek's layout to an MP4 whose index comes last. None is void."""
    content = path.read_bytes()
    at = content.rindex(b"moov") - 4
    blocks, north = [], 5000.0
    for second, kmh in enumerate(speeds):
        t = start + timedelta(seconds=second)
        north += (kmh or 0) / 3600 / KNOT  # a minute of latitude is a nautical mile
        clock = t.hour, t.minute, t.second, t.year % 100, t.month, t.day
        fix = (
            b"V00\0" if kmh is None else b"ANE\0" + struct.pack("<4f", north, 1000, kmh / KNOT, 90)
        )
        body = b"freeGPS L".ljust(44, b"\0") + struct.pack("<6I", *clock) + fix
        blocks.append(struct.pack(">I", 1024) + body.ljust(1020, b"\0"))
    index = struct.pack(">2I", 257, len(blocks))
    index += b"".join(struct.pack(">2I", at + 1024 * n, 1024) for n in range(len(blocks)))
    boxes = _box(b"gps ", index) + content[at + 8 :]
    path.write_bytes(content[:at] + b"".join(blocks) + _box(b"moov", boxes))
    return path


def with_blackvue_log(path, clock, log):
    """`clock` is the camera's as it began, in milliseconds."""
    lines = (b"[%d]%s\n" % (clock + 1000 * n, line) for n, line in enumerate(log.splitlines()))
    boxes = _box(b"cprt", b"Pittasoft Co., Ltd.\0") + _box(b"sttm", struct.pack(">Q", clock))
    with path.open("ab") as file:
        file.write(_box(b"free", boxes + _box(b"gps ", b"".join(lines))))
    return path


def nmea(start, speeds):
    lines = []
    for second, kmh in enumerate(speeds):
        t, north = start + timedelta(seconds=second), 5000 + second / 100
        valid = (
            f"{t:%H%M%S}.00,A,{north:.4f},N,01000.0000,E,{(kmh or 0) / KNOT:.2f},90.0,{t:%d%m%y}"
        )
        lines.append(f"$GPRMC,{',V,,,,,,,' if kmh is None else valid},,,A*00\r\n")
    return "".join(lines).encode()


def _box(kind, content):
    return struct.pack(">I", len(content) + 8) + kind + content
