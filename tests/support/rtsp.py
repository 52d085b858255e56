"""A network camera on loopback, which loops an H.264 file. Like a real one, it waits for nobody."""

import re
import socket
import socketserver
import struct
import time
from contextlib import contextmanager, suppress
from itertools import count
from threading import Thread

import av

SDP = (
    b"v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=%s\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
    b"a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:video\r\n"
)
DAMAGE = b"\x41\xff" + bytes(range(1, 40))  # a slice whose header makes no sense
PIECE = 1400


@contextmanager
def rtsp_camera(clip, title=b"cabin", udp=False, damaged=None):
    """Yields its address. Each viewer gets the stream from the next key frame on.

    It has only UDP or only TCP. `damaged` is the number of a frame that it garbles.
    """
    (pictures, step), sdp = _pictures(clip), SDP % title
    if damaged:
        pictures[damaged] = *pictures[damaged][:2], [DAMAGE]
    began, length = time.monotonic(), len(pictures) * step

    class Session(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                while request := list(iter(lambda: self.rfile.readline().strip(), b"")):
                    method = request[0].split()[0]
                    number = next(line for line in request if line.startswith(b"CSeq"))
                    status, rest = self.answer(method, b"\n".join(request))
                    self.wfile.write(
                        b"RTSP/1.0 %s\r\n%s\r\nSession: 1\r\n%s" % (status, number, rest)
                    )
                    if method == b"PLAY":
                        self.play()

        def answer(self, method, request):
            if method == b"DESCRIBE":
                about = b"Content-Type: application/sdp\r\nContent-Length: %d" % len(sdp)
                return b"200 OK", b"%s\r\n\r\n%s" % (about, sdp)
            if method != b"SETUP":
                return b"200 OK", b"\r\n"
            if bool(port := re.search(rb"client_port=(\d+)", request)) != udp:
                return b"461 Unsupported Transport", b"\r\n"
            self.port = port and int(port[1])
            return b"200 OK", re.search(rb"Transport: .*", request)[0] + b"\r\n\r\n"

        def send(self, packets):
            if not udp:
                return self.wfile.write(b"".join(packets))
            with suppress(BlockingIOError):  # a viewer says no more, unless it is leaving
                self.connection.recv(1, socket.MSG_DONTWAIT | socket.MSG_PEEK)
                raise ConnectionResetError
            with socket.socket(type=socket.SOCK_DGRAM) as link:
                return [link.sendto(packet[4:], ("127.0.0.1", self.port)) for packet in packets]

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
                self.send(packets)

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
