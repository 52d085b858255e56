"""What aiortc's video codecs need changed for real senders. It has no settings for these."""

from copy import deepcopy

from aiortc import RTCRtpCodecParameters, codecs, rtcrtpreceiver
from aiortc.codecs.base import Decoder
from aiortc.jitterbuffer import JitterFrame
from av.frame import Frame

from gazeway_service.ingest.live.capacity import CODECS

MAX_PIXELS = 3840 * 2176


class _CarefulDecoder(Decoder):
    def __init__(self, codec: RTCRtpCodecParameters) -> None:
        self._decoder = codecs.get_decoder(codec)
        context = vars(self._decoder)["codec"]
        context.options, context.thread_count = {"max_pixels": str(MAX_PIXELS)}, 1

    def decode(self, encoded_frame: JitterFrame) -> list[Frame]:
        # Browsers probe the bandwidth with empty frames, which FFmpeg takes for the stream's end.
        with CODECS.running():
            return self._decoder.decode(encoded_frame) if encoded_frame.data else []


def install() -> None:
    vars(rtcrtpreceiver)["get_decoder"] = _CarefulDecoder
    # aiortc lists only Baseline, though its decoder takes the Main and High of OBS and FFmpeg.
    known = codecs.CODECS["video"]
    baseline = next(codec for codec in known if codec.name == "H264")
    for payload_type, profile in enumerate(("4d001f", "64001f", "640c1f"), 120):
        codec = deepcopy(baseline)
        codec.payloadType, codec.parameters["profile-level-id"] = payload_type, profile
        known.append(codec)
