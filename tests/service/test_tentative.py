"""An event that rests on a guess at the road centre accuses nobody until that is settled."""

import csv
import io
import json

import numpy as np
import pytest
from typer.testing import CliRunner

from gazeway_service.cli.main import app
from gazeway_service.scoring import scorer
from gazeway_workers.offline import drive, overlay
from tests.support import timelines
from tests.support.doubts import doubting
from tests.support.receivers import receiving
from tests.support.servers import eventually
from tests.support.service import at
from tests.support.timelines import as_csv, ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


@pytest.fixture
def announced(service):
    """Counts the `event.created` messages."""
    with receiving() as receiver:
        hook = service.post("/webhooks", json={"url": receiver.url, "types": ["event.created"]})
        yield lambda: len(service.items(f"/webhooks/{hook.json()['id']}/deliveries"))


@pytest.fixture
def doubt(monkeypatch):
    analyze = scorer.analyze_legs
    return lambda when: monkeypatch.setattr(scorer, "analyze_legs", doubting(analyze, when))


def rescore(service, **policy):
    service.put("/policy?rescore=true&wait=60", json=policy).raise_for_status()


def test_it_shows_with_its_recording_and_counts_for_nobody(service, doubt, announced):
    doubt(lambda _: True)
    rental = service.assign("d1", 0, 100)
    recording = service.upload(GLANCE, None, 0)
    [event] = service.items(f"/recordings/{recording['id']}/events")
    assert (event["tentative"], recording["score"]) == (True, 42)
    periods = [service.fetch(f"{p}/distraction") for p in ("/drivers/d1", "/vehicles/car", rental)]
    for period in [*periods, *service.items("/drivers/d1/series", **{"from": at(0)})]:
        assert (period["score"], period["events"], period["tentative_events"]) == (0, {}, 1)
    assert (service.fetch("/drivers/d1")["score"], announced()) == (0, 0)
    for query, found in (
        ({}, [event]),
        ({"tentative": True}, [event]),
        ({"tentative": False}, []),
        ({"review": "pending"}, []),
        ({"review": "pending", "tentative": True}, [event]),
    ):
        assert service.items("/events", **query) == found
    assert service.fetch("/events/feed")["items"] == [event]
    [row] = csv.DictReader(io.StringIO(service.get("/events.csv").text))
    assert row["tentative"] == "True"


def test_a_learned_road_centre_settles_it_and_it_is_announced_once(service, doubt, announced):
    doubt(lambda analysis: analysis.fit.profile.calibration == "provisional")
    service.upload(GLANCE, start=0)
    feed = service.fetch("/events/feed")
    service.upload(ordinary(75), start=3600)
    eventually(announced)
    [firm] = service.fetch("/events/feed", cursor=feed["next"])["items"]
    assert (firm["id"], firm["tentative"]) == (feed["items"][0]["id"], False)
    assert service.items("/events", review="pending") == [firm]
    period = service.distraction()
    assert (period["events"], period["tentative_events"]) == ({"long_glance": 1}, 0)
    assert service.fetch("/drivers/d1")["score"] == period["score"] > 20
    for tentative in (True, False):
        doubt(lambda _, tentative=tentative: tentative)
        rescore(service)
        assert (service.distraction()["tentative_events"], announced()) == (tentative, 1)


def test_one_that_is_withdrawn_is_announced_only_if_it_comes_back_firm(service, doubt, announced):
    doubt(lambda _: True)
    service.upload(GLANCE)
    doubt(lambda _: False)
    rescore(service, long_glance_seconds=5)
    assert (service.distraction()["tentative_events"], announced()) == (0, 0)
    rescore(service)
    assert (len(service.fetch("/events/feed")["items"]), announced()) == (1, 1)


@pytest.mark.parametrize("tentative", [True, False])
def test_analyze_marks_it(tentative, monkeypatch, tmp_path):
    monkeypatch.setattr(drive, "analyze", doubting(drive.analyze, lambda _: tentative))
    (table := tmp_path / "drive.csv").write_text(as_csv(GLANCE))
    report = json.loads(CliRunner().invoke(app, ["analyze", str(table), "--json"]).stdout)
    assert [event["tentative"] for event in report["events"]] == [tentative]
    assert (report["score"], report["score_interval"]) == (42, [6, 75])
    summary = CliRunner().invoke(app, ["analyze", str(table)]).stdout
    assert ("tentative" in summary, "6 to 75" in summary) == (tentative, True)
    analysis = doubting(timelines.drive, lambda _: tentative)(GLANCE)
    middle_of_its_bar = overlay._timeline(analysis, 20, 640)[44, 320]
    assert np.array_equal(middle_of_its_bar, overlay.BLACK if tentative else overlay.WHITE)
