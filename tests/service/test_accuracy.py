"""Verdicts measure: reasons, missed events, corrected kinds, and spot checks."""

from collections import Counter

from gazeway_service.fleet.accuracy import outliers
from gazeway_service.ingest.demo import UNCERTAIN
from tests.support.service import at

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


def judge(api, event, status, **more):
    return api.put(f"/events/{event['id']}/review", json={"status": status, **more})


def rating(api, kind="long_glance", **query):
    return next(item for item in api.fetch("/accuracy", **query)["items"] if item["type"] == kind)


def test_each_verdict_counts_as_right_wrong_or_not_at_all(service):
    service.upload(GLANCE * 8, "ann", 0, how={"fps": 5}, vehicle_id="van")
    events = service.items("/events", type="long_glance")
    reasons = "wrong", "excused", "wrong_driver", "unclear", None
    for event, reason in zip(events, reasons, strict=False):
        assert (
            judge(service, event, "dismissed", reason=reason).json()["review"]["reason"] == reason
        )
    for event, status in zip(events[5:], ("confirmed", "coached"), strict=False):
        judge(service, event, status)
    assert judge(service, events[7], "confirmed", reason="wrong").status_code == 422
    expected = {"right": 4, "wrong": 1, "unclear": 2, "unreviewed": 1, "precision": 0.8}
    assert rating(service).items() > (expected | {"interval": [0.376, 0.964]}).items()
    found = service.fetch("/accuracy")
    assert [(r["id"], r["precision"]) for r in found["vehicles"]] == [("van", 0.8)]
    assert [(r["week"], r["wrong"]) for r in found["weeks"]] == [("2026-05-04", 1)]
    assert rating(service, to=at(-1))["precision"] is None


def test_only_far_more_wrong_events_than_luck_explains_stand_out():
    usual = {f"van{n}": Counter(right=18, wrong=2) for n in range(30)}
    assert outliers(usual | {"unlucky": Counter(right=15, wrong=5)}) == set()
    assert outliers(usual | {"skewed": Counter(right=2, wrong=9)}) == {"skewed"}
    assert outliers({"alone": Counter(wrong=50)}) == set()


def test_an_added_event_counts_outlasts_rescoring_and_follows_its_driver(api):
    path = f"/recordings/{api.upload([(8, 'road'), (2, 'lap'), (8, 'road')], 'ann', 0)['id']}"
    before, missed = api.distraction("ann")["score"], {"type": "long_glance", "start": 8, "end": 10}
    added = api.post(f"{path}/events", json=missed).json()
    assert (added["review"]["status"], [*added["evidence"]]) == ("confirmed", ["still"])
    assert api.distraction("ann")["score"] > before
    refused = [api.post(f"{path}/events", json=missed | change) for change in ({}, {"start": 99})]
    assert [answer.status_code for answer in refused] == [409, 422]
    api.patch(path, json={"driver_id": "ben"})
    api.put("/policy?rescore=true", json={"long_glance_seconds": 1.5}).raise_for_status()
    assert [(e["id"], e["driver_id"]) for e in api.items("/events")] == [(added["id"], "ben")]
    assert [rating(api)[name] for name in ("missed", "right")] == [1, 0]


def test_a_corrected_kind_stands_until_it_is_undone(api):
    api.upload(GLANCE, "ann", 0)
    [event] = api.items("/events")
    judge(api, event, "confirmed", type="phone_in_hand")
    judge(api, event, "coached")
    api.put("/policy?rescore=true", json={})
    [now] = api.items("/events")
    assert (now["id"], now["type"], now["found_type"]) == (
        event["id"],
        "phone_in_hand",
        "long_glance",
    )
    assert api.distraction("ann")["events"] == {"phone_in_hand": 1}
    assert (rating(api)["wrong"], rating(api, "phone_in_hand")["missed"]) == (1, 1)
    assert api.delete(f"/events/{event['id']}/review").json()["type"] == "long_glance"


def test_a_tentative_event_counts_while_it_is_confirmed(api):
    api.upload(UNCERTAIN, "ann", 0, how={"camera": (-2, -2), "noise": 1}, speed_kmh=50)
    [event] = api.items("/events", tentative=True)

    def counted():
        return sum(api.distraction("ann")["events"].values()), api.fetch("/drivers/ann")[
            "score"
        ] > 0

    assert counted() == (0, False)
    judge(api, event, "confirmed")
    api.put("/policy?rescore=true", json={})
    assert counted() == (1, True)
    judge(api, event, "disputed")
    assert counted() == (1, True)
    api.delete(f"/events/{event['id']}/review")
    assert counted() == (0, False)


def test_a_sample_of_near_misses_goes_to_review(api):
    near = [(8, "road"), (2, "lap"), (8, "road")]
    api.patch("/options", json={"spot_check_share": 0})
    unseen = api.upload(near, "ann", 0)
    api.patch("/options", json={"spot_check_share": 1})
    drawn = [api.upload(script, "ann", n * 900) for n, script in enumerate((near, GLANCE), 1)]
    [check] = api.items("/spot-checks")
    assert (check["recording_id"], 8 <= check["t"] <= 10) == (drawn[0]["id"], True)
    assert api.get(check["stills"][0]).headers["content-type"] == "image/jpeg"
    assert api.get(f"/recordings/{unseen['id']}/stills/{check['t']}").status_code == 404
    api.put(f"/spot-checks/{check['id']}", json={"outcome": "missed"}).raise_for_status()
    assert (api.items("/spot-checks"), api.fetch("/accuracy")["near_misses"]["wrong"]) == ([], 1)
