"""The tap rests on private names of aiortc. These fail if a release of it changes them."""

import asyncio
from itertools import count
from unittest.mock import Mock

import av
import pytest
from aiortc import RTCSessionDescription, rtcrtpreceiver

from benchmarks.publisher import Publisher, as_frames, encoded_loop
from gazeway_service.ingest.live import ice
from gazeway_service.ingest.live.peer import Peer
from gazeway_workers.live.decoder import Decoder
from tests.support.clips import cabin

SMALL = cabin()[:64, :64].copy()


def tapped(items, codec, story):
    async def main():
        ice.offer_only("127.0.0.1")
        publisher, peer, packets = Publisher(items, codec), Peer([]), []
        answer = await peer.answer(await publisher.offer())
        receiving = asyncio.create_task(peer.receive(lambda _, packet: packets.append(packet)))
        try:
            await publisher.connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))
            await publisher.until(lambda: len(packets) > 2)
            await story(publisher, peer, packets)
            await publisher.connection.close()
            await asyncio.wait_for(receiving, 10)
        finally:
            await publisher.connection.close()
            await peer.close()
        return packets

    return asyncio.run(main())


@pytest.mark.parametrize("codec", ["H264", "VP8"])
def test_frames_come_undecoded_and_a_key_frame_on_request(monkeypatch, codec):
    async def story(publisher, peer, packets):
        assert [packet.key for packet in packets[:3]] == [True, False, False]
        peer.ask_for_key()
        await publisher.until(lambda: any(packet.key for packet in packets[1:]), seconds=5)

    monkeypatch.setattr(rtcrtpreceiver, "get_decoder", decoders := Mock())
    packets = tapped(as_frames((n / 25, SMALL) for n in count()), codec, story)
    key = next(packet for packet in packets[1:] if packet.key)
    [frame] = Decoder(key.codec).decode(1.5, key.data)
    assert (frame.t, frame.planes().shape, decoders.called) == (1.5, (64, 64), False)


def test_a_key_frame_gets_the_parameter_sets_that_its_sender_gave_only_once():
    async def story(publisher, _, packets):
        await publisher.until(lambda: packets[-1].key)

    first = bytes(next(encoded_loop([SMALL], 25)())[1])
    bare = first[first.rindex(b"\0\0\1\x65") :]
    with pytest.raises(av.FFmpegError):
        Decoder("H264").decode(0, bare)
    items = ((n / 25, av.Packet(bare if n else first)) for n in count())
    assert Decoder("H264").decode(0, tapped(items, "H264", story)[-1].data)
