"""A network camera on loopback, which loops an H.264 file. Like a real one, it waits for nobody."""

import socketserver
import struct
import time
from contextlib import contextmanager, suppress
from itertools import count
from threading import Thread

import av

SDP = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=cabin\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
    "a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:video\r\n"
)
ANSWERS = {
    b"DESCRIBE": f"Content-Type: application/sdp\r\nContent-Length: {len(SDP)}\r\n\r\n{SDP}",
    b"SETUP": "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
}
PIECE = 1400


@contextmanager
def rtsp_camera(clip):
    """Yields its address. Each viewer gets the stream from the next key frame on."""
    pictures, step = _pictures(clip)
    began, length = time.monotonic(), len(pictures) * step

    class Session(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                while request := list(iter(lambda: self.rfile.readline().strip(), b"")):
                    method = request[0].split()[0]
                    number = next(line for line in request if line.startswith(b"CSeq")).decode()
                    rest = ANSWERS.get(method, "\r\n")
                    self.wfile.write(
                        f"RTSP/1.0 200 OK\r\n{number}\r\nSession: 1\r\n{rest}".encode()
                    )
                    if method == b"PLAY":
                        self.play()

        def play(self):
            first, numbers = int((time.monotonic() - began) / step), count()
            while not pictures[first % len(pictures)][1]:
                first += 1
            for index in count(first):
                time.sleep(max(0, began + index * step - time.monotonic()))
                t, _, payloads = pictures[index % len(pictures)]
                stamp = round(90_000 * (t + index // len(pictures) * length))
                packets = [
                    struct.pack(
                        "!cBHBBHII",
                        *(b"$", 0, 12 + len(payload), 0x80, 96 + 128 * (payload is payloads[-1])),
                        *(next(numbers) % 2**16, stamp, 1),
                    )
                    + payload
                    for payload in payloads
                ]
                self.wfile.write(b"".join(packets))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"rtsp://127.0.0.1:{server.server_address[1]}/cabin"
        server.shutdown()


def _pictures(clip):
    with av.open(clip) as container:
        stream = container.streams.video[0]
        annex_b = av.BitStreamFilterContext("h264_mp4toannexb", stream)
        pictures = [
            (float(packet.pts * stream.time_base), packet.is_keyframe, _payloads(bytes(packet)))
            for stored in container.demux(stream)
            if stored.size
            for packet in annex_b.filter(stored)
        ]
        return pictures, 1 / float(stream.guessed_rate)


def _payloads(picture):
    """Each NAL unit alone, or as FU-A fragments (RFC 6184, section 5.8)."""
    payloads = []
    for unit in filter(None, (part.rstrip(b"\0") for part in picture.split(b"\0\0\1"))):
        if len(unit) <= PIECE:
            payloads.append(unit)
            continue
        for at in range(1, len(unit), PIECE):
            edges = 128 * (at == 1) + 64 * (at + PIECE >= len(unit))
            payloads.append(
                bytes([unit[0] & 224 | 28, edges | unit[0] & 31]) + unit[at : at + PIECE]
            )
    return payloads
