import json
import os
import socket
import tty
import zlib
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import reduce
from operator import xor
from threading import Event, Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.attention.near_misses import Moment
from gazeway_models.errors import GazewayError, InputError
from gazeway_models.observation import Observation
from gazeway_workers.agent import batch, gps
from gazeway_workers.agent.clock import BootClock, Witness
from gazeway_workers.agent.messages import AgentSetup, read_setup
from gazeway_workers.agent.spool import Provenance, Spool
from tests.support.agents import CAMERA, packed
from tests.support.servers import eventually
from tests.support.timelines import observe, ordinary

ORIGIN = Provenance(camera=CAMERA)
JPEG = b"\xff\xd8\xff" + bytes(20_000)
NOON = datetime(2026, 5, 4, 12, tzinfo=UTC).timestamp()
SHORT = packed(observe([(1, "road")]), 1, {Moment(0.5, "lap"): JPEG[:20]})


@pytest.fixture
def spool(tmp_path):
    with closing(Spool(tmp_path, 10**7)) as opened:
        yield opened


def write(spool, start, end, boot="boot", stills=None):
    run = [Observation(n / 10) for n in range(round(10 * start), round(10 * end))]
    spool.extend(ORIGIN, boot, run, end, stills or {})


def drain(spool):
    while sealed := spool.oldest():
        yield sealed, batch.Unpacked(spool.packed(sealed, with_stills=True))
        spool.remove(sealed.id)


def read(unpacked):
    return [seen for chunk in unpacked.chunks.values() for seen in chunks.decode(chunk)]


def by_hand(parts, duration=10, **more):
    listed = [{"kind": kind, "t": t, "zone": "lap", "size": len(x)} for kind, t, x in parts]
    header = {"sha256": "0" * 64, "camera": dict(CAMERA), "duration": duration, "parts": listed}
    return b"\1" + json.dumps(header | more).encode() + b"\n" + b"".join(x for *_, x in parts)


def at(*times, **signals):
    return chunks.encode([Observation(t, **signals) for t in times])


def test_a_batch_keeps_what_a_chunk_does_in_few_bytes():
    seen = observe(ordinary(125), noise=1, speed=50)
    assert read(batch.Unpacked(content := packed(seen, 125))) == chunks.decode(chunks.encode(seen))
    assert len(content) < 5 * len(seen)


def test_a_reader_skips_the_fields_parts_and_signals_that_it_does_not_know():
    inner = zlib.decompress(at(0, 1, phone=0.5, speed_kmh=9000)[1:]).replace(b"phone", b"pulse")
    parts = [("sound", 0, b"..."), ("chunk", 0, b"\2" + zlib.compress(inner))]
    found = read(batch.Unpacked(by_hand(parts, colour="red")))
    assert found == [Observation(0, speed_kmh=400), Observation(1, speed_kmh=400)]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "version 1"),
        (b"\2" + SHORT[1:], "upgrade the server"),
        (SHORT[:-1], "not as long"),
        (by_hand([]), "no observations"),
        (by_hand([("chunk", 0, at(0))], duration=3601), "duration"),
        (by_hand([("chunk", 0, at(0, 11))]), "times must rise"),
        (by_hand([("chunk", 0, at(2, 1))]), "times must rise"),
        (by_hand([("chunk", 0, at(0))] * 2), "minute of its own"),
        (by_hand([("chunk", 0, b"\2" + zlib.compress(bytes(10**7)))]), "too large"),
        (by_hand([("chunk", 0, at(*[0] * 15_001))]), "too large"),
        (by_hand([("chunk", 0, at(*[0] * 11_000))]), "observations a second"),
        (by_hand([("chunk", 0, at(0)), ("still", 1, b"<html>")]), "JPEG"),
        (by_hand([("still", 1, JPEG)] * 2), "time of its own"),
        (by_hand([("still", n / 10, JPEG) for n in range(25)]), "stills a minute"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_batch_is_refused_with_its_reason(content, why):
    with pytest.raises(InputError, match=why):
        batch.Unpacked(content)


@given(st.data())
def test_a_damaged_chunk_is_read_or_refused(data):
    inner = bytearray(zlib.decompress(chunks.encode(observe([(0.3, "road")]))[1:]))
    inner[data.draw(st.integers(0, len(inner) - 1))] = data.draw(st.sampled_from(b'09-."\xff'))
    try:
        found = read(batch.Unpacked(by_hand([("chunk", 0, b"\2" + zlib.compress(inner))])))
    except InputError:
        return
    assert all(0 <= seen.t < 10 for seen in found)


@given(st.lists(st.sampled_from(["drive", "drive", "cut", "stop", "pause", "kill"]), max_size=25))
def test_every_frame_is_sent_once_at_its_own_time(tmp_path_factory, steps):
    folder, t, written = tmp_path_factory.mktemp("spool"), 100, []
    BootClock(spool := Spool(folder, 10**7), "boot").learn(Witness.SERVER, NOON, 0, 0)
    for step in steps:
        write(spool, t, t + 3)
        written += range(10 * t, 10 * t + 30)
        t += 3 + {"pause": 40, "kill": 2}.get(step, 0)
        if step in ("cut", "stop"):
            spool.seal(4 if step == "cut" else 0)
        elif step == "kill":
            spool.close()
    spool.seal()
    sent = [(sealed.about, read(unpacked)) for sealed, unpacked in drain(spool)]
    assert [round(10 * (a.started_at - NOON + o.t)) for a, run in sent for o in run] == written
    assert len({about.sha256 for about, _ in sent}) == len(sent)
    spool.close()


def test_a_still_that_is_chosen_after_a_cut_finds_its_batch(spool):
    for t in range(0, 20, 2):
        write(spool, t, t + 2)
    spool.seal(4)
    write(spool, 20, 22, stills={Moment(17, "lap"): JPEG})
    spool.seal()
    (first, _), (second, unpacked) = drain(spool)
    assert (first.about.duration, second.start) == (16, 16)
    assert list(unpacked.stills) == [(1, "lap")]


def test_past_the_cap_stills_go_first_and_then_the_oldest_time(spool, tmp_path):
    spool.cap_bytes, run = 100_000, observe([(10, "road")], noise=9)

    def drive(times):
        for t in times:
            moved = [replace(seen, t=t + seen.t) for seen in run]
            spool.extend(ORIGIN, "boot", moved, t + 10, {Moment(t + 1, "lap"): JPEG})
            spool.seal()
            assert spool.size() <= spool.cap_bytes

    drive(range(0, 100, 10))
    assert (spool.seconds("sealed"), spool.lost_seconds()) == (100, 0)
    drive(range(100, 1500, 10))
    assert 0 < spool.lost_seconds() == spool.oldest().start == 1500 - spool.seconds("sealed")
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < spool.cap_bytes + 600_000


def test_a_power_cut_in_a_write_loses_only_that_write(spool, tmp_path):
    for t in (0, 2, 4):
        write(spool, t, t + 2)
    (disk := tmp_path / "disk").mkdir()
    (disk / "spool.db").write_bytes((tmp_path / "spool.db").read_bytes())
    (disk / "spool.db-wal").write_bytes((tmp_path / "spool.db-wal").read_bytes()[:-1000])
    with closing(Spool(disk, 10**7)) as after:
        after.seal()
        assert [len(read(unpacked)) for _, unpacked in drain(after)] == [40]


def test_a_damaged_spool_is_set_aside_and_a_busy_one_is_refused(tmp_path, monkeypatch):
    (tmp_path / "spool.db").write_bytes(b"rubbish" * 1000)
    monkeypatch.setattr("gazeway_workers.agent.spool.LOCK_SECONDS", 0)
    with closing(Spool(tmp_path, 10**7)) as spool:
        write(spool, 0, 2)
        assert spool.seconds("open") == 2 and (tmp_path / "damaged.db").exists()
        with pytest.raises(GazewayError, match="Another agent"):
            Spool(tmp_path, 10**7)


def test_each_boot_is_dated_by_what_it_learned_or_not_at_all(spool):
    BootClock(spool, "with gps").learn(Witness.GPS, NOON, 20, 1)
    write(spool, 10, 12, "with gps")
    BootClock(spool, "blind").learn(Witness.GPS, NOON - 1024 * 7 * 86400, 20, 1)
    write(spool, 10, 12, "blind")
    write(spool, 10, 12, "today")
    BootClock(spool, "today").learn(Witness.SERVER, NOON + 9000, 500, 0.1)
    spool.seal()
    assert [s.about.started_at for s, _ in drain(spool)] == [NOON - 10, None, NOON + 8510]


def test_the_server_overrules_gps_and_a_batch_keeps_the_date_of_its_first_try(spool):
    (clock := BootClock(spool, "boot")).learn(Witness.GPS, NOON + 18, 0, 1)
    clock.learn(Witness.SERVER, NOON, 0, 0.1)
    clock.learn(Witness.SERVER, NOON + 0.6, 0, 0.1)
    BootClock(spool, "boot").learn(Witness.GPS, NOON + 18, 0, 1)
    write(spool, 0, 2)
    spool.seal()
    assert (first := spool.oldest()).about.started_at == NOON
    clock.learn(Witness.SERVER, NOON + 5, 0, 0.1)
    assert clock.offset == NOON + 5 and spool.oldest() == first


def test_an_old_agent_takes_what_it_can_read_of_a_newer_setup():
    given = AgentSetup(tag="new", seat="right").model_dump(mode="json")
    given["policy"] |= {"preset": "future", "long_glance_seconds": 4, "smoking_seconds": 2}
    setup, unread = read_setup(
        given | {"backend": "radar", "more": 1}, AgentSetup(backend="forest")
    )
    assert (setup.seat, setup.policy.long_glance_seconds) == ("right", 4)
    assert (setup.backend, unread) == ("forest", {"backend"})


def rmc(status="A", knots="027.0"):
    body = f"GNRMC,120000.00,{status},4807.038,N,01131.000,E,{knots},084.4,040526,,,A".encode()
    return b"$%s*%02X\r\n" % (body, reduce(xor, body))


TPV = {"class": "TPV", "mode": 3, "time": "2026-05-04T12:00:00.000Z", "speed": 13.9, "track": 84.4}


def test_only_a_sound_fix_gives_a_speed():
    assert gps.from_nmea(rmc()) and gps.from_gpsd(json.dumps(TPV).encode())
    for line in (rmc("V"), rmc(knots=""), rmc(knots="900"), rmc().replace(b"027", b"000"), b"\xff"):
        assert gps.from_nmea(line) is None
    for report in (TPV | {"mode": 1}, TPV | {"speed": None}, TPV | {"class": "SKY"}, [], 3):
        assert gps.from_gpsd(json.dumps(report).encode()) is None


@pytest.mark.parametrize("kind", ["gpsd", "serial"])
def test_a_receiver_gives_speed_course_and_time(spool, kind, monkeypatch):
    clock, stop, (ours, theirs) = BootClock(spool, "boot"), Event(), os.openpty()
    tty.setraw(theirs)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"gpsd://127.0.0.1:{listener.getsockname()[1]}"
        receiver = gps.Receiver(address if kind == "gpsd" else os.ttyname(theirs), 9600)
        Thread(target=receiver.follow, args=(clock, stop, print), daemon=True).start()
        if kind == "gpsd":
            with listener.accept()[0] as link:
                assert link.recv(100).startswith(b"?WATCH=")
                link.sendall(b'{"class":"VERSION"}\n%s\n' % json.dumps(TPV).encode())
        eventually(lambda: os.write(ours, b"\xb5b\n" + rmc()) and clock.offset)
    stop.set()
    fix = receiver.fix()
    assert (round(fix.kmh), fix.course) == (50, 84.4) and 0 <= clock.now() - NOON < 30
    monkeypatch.setattr(gps, "FRESH_SECONDS", 0)
    assert receiver.fix() is None
    for end in (ours, theirs):
        os.close(end)
