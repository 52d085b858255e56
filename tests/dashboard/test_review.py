"""Reviewing at a person's speed."""

import pytest
from playwright.sync_api import expect

from gazeway_service.ingest.demo import UNCERTAIN
from tests.dashboard.pages import GLANCE, PHONE, button, check_layout, figure, panel, see
from tests.support.timelines import as_table, observe

pytestmark = pytest.mark.live


def verdicts(api):
    return [event["review"] and event["review"]["status"] for event in api.items("/events")]


def ready(page, event):
    page.wait_for_url(f"**/review/{event['id']}")
    expect(button(page, "Confirm")).to_be_enabled()


def dismiss(page, reason):
    button(page, "Dismiss").click()
    button(page, reason).click()


def test_only_an_event_that_was_seen_is_judged_and_any_verdict_can_be_undone(api, page):
    api.drive(GLANCE * 5)
    events = api.items("/events")
    reviewer = api.post("/keys", json={"name": "second", "scopes": ["review"]}).json()["key"]
    page.goto(f"{api.base_url}/#key={reviewer}")
    page.get_by_role("link", name="Review them all").click()
    for event, gap in zip(events, (150, 400), strict=False):
        ready(page, event)
        box = button(page, "Confirm").bounding_box()
        for _ in range(2):  # as separate clicks, which is how a slow double click arrives
            page.mouse.click(box["x"] + 20, box["y"] + 10)
            page.wait_for_timeout(gap)
    ready(page, events[2])
    page.keyboard.type("cal", delay=800)
    page.keyboard.type("led to coach")
    expect(page.get_by_label("Note for managers")).to_have_value("called to coach")
    assert verdicts(api) == ["confirmed", "confirmed", None, None, None]

    api.put(f"/events/{events[2]['id']}/review", json={"status": "coached", "note": "First"})
    page.allowed = "412"
    dismiss(page, "Excused")
    check_layout(page, "It is now coached by manager. Nothing was stored")
    expect(page.get_by_label("Note for managers")).to_have_value("called to coach")
    ready(page, events[2])
    before = api.get("/drivers/d1/distraction").json()["score"]
    for key in ("d", "Enter", "Enter"):  # no reason is given by itself
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Why dismiss it?")).to_be_focused()
    page.keyboard.press("r")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/review/{events[3]['id']}")
    assert api.get("/drivers/d1/distraction").json()["score"] < before
    see(page, "Dismissed: wrong driver")
    for event in events[3:]:
        ready(page, event)
        button(page, "Skip").click()
    see(page, "2 skipped events are still waiting")

    undo = button(panel(page, "Judged in this tab"), "Undo")
    undo.last.click()
    expect(undo).to_have_count(2)
    undo.first.click()
    expect(undo).to_have_count(1)
    assert verdicts(api) == [None, "confirmed", "coached", None, None]
    expect(page.get_by_label("Note for managers")).to_have_value("")
    assert api.get(f"/events/{events[2]['id']}").json()["review"]["note"] == "First"

    reader = api.post("/keys", json={"name": "reader", "scopes": ["read"]}).json()["key"]
    page.goto(f"{api.base_url}/#key={reader}")
    see(page, "Signed in as reader")
    page.visit(f"review/{events[2]['id']}")
    expect(panel(page, "History").locator("li")).to_contain_text(["First", "Undone by second"])
    assert button(page, "Confirm").count() == button(page, "Undo this verdict").count() == 0


def test_a_phone_takes_a_verdict_and_refuses_one_only_in_sight(api, page):
    api.drive(GLANCE * 2)
    first, second = api.items("/events")
    for status in ("confirmed", "coached") * 3:  # a history to scroll through
        api.put(f"/events/{first['id']}/review", json={"status": status})
    page.set_viewport_size(PHONE)
    page.visit(f"review/{first['id']}")
    evidence = panel(page, "Evidence").get_by_role("img")
    ready(page, first)
    expect(button(page, "Confirm")).to_be_in_viewport(ratio=1)
    page.get_by_label("Note for managers").fill("Seen")
    page.get_by_text("A dismissed event leaves").evaluate("hint => hint.scrollIntoView()")
    expect(evidence).not_to_be_in_viewport()
    expect(button(page, "Confirm")).to_be_hidden()
    button(page, "Show the evidence").click()

    api.put(f"/events/{first['id']}/review", json={"status": "confirmed"})
    page.allowed = "412"
    dismiss(page, "Excused")
    expect(page.get_by_text("Nothing was stored")).to_be_in_viewport(ratio=1)
    dismiss(page, "Excused")
    ready(page, second)
    expect(evidence).to_be_in_viewport(ratio=1)
    assert verdicts(api) == ["dismissed", None]


def test_a_dispute_is_answered_and_the_driver_reads_only_the_answer(api, page):
    api.drive(GLANCE)
    [event] = api.items("/events")
    api.dispute(event)
    page.visit("review")
    ready(page, event)
    assert button(page, "Undo").count() == 0
    page.get_by_label("Note for managers").fill("Third time this month")
    button(page, "Confirm").click()
    answer = page.get_by_label("Answer to the driver")
    expect(answer).to_be_focused()
    assert verdicts(api) == ["disputed"]

    answer.fill("No wasp is in the picture")
    page.get_by_role("link", name="See the recording").click()
    see(page, "Glance figures")
    page.go_back()
    page.reload()
    expect(answer).to_have_value("No wasp is in the picture")
    button(page, "Confirm").click()
    see(page, "Nothing is waiting")
    assert api.items("/events")[0]["review"]["note"] == "Third time this month"
    page.goto(api.link()["url"])
    see(page, "Answer: No wasp is in the picture")
    assert "Third time" not in page.content()


def test_a_reviewer_overrules_the_analysis_and_the_accuracy_shows_it(api, page):
    recording = api.drive(GLANCE * 3, speed_kmh=50)
    third, second, first = api.items("/events")
    page.visit("review")
    ready(page, third)
    page.keyboard.press("w")
    page.keyboard.press("Enter")
    ready(page, second)
    page.get_by_label("Its kind").select_option("phone_in_hand")
    button(page, "Confirm").click()
    ready(page, first)
    button(page, "Confirm").click()
    see(page, "Nothing is waiting")

    page.visit(f"recordings/{recording['id']}?t=2")
    see(page, "Raised as long glance")
    button(page, "Add a missed event").click()
    page.get_by_label("What happened").select_option("eyes_closed")
    check_layout(page, "It counts against the driver")
    button(page, "Add it").click()
    see(page, "added by manager")
    assert [(e["start"], e["end"]) for e in api.items("/events", type="eyes_closed")] == [(2, 5)]

    page.visit("accuracy")
    check_layout(page, "By camera")
    names = "Share of events that were right", "Likely range", "Wrong", "Missed"
    assert [figure(page, name).inner_text() for name in names] == ["33%", "6% to 79%", "2", "2"]
    expect(panel(page, "By week")).to_contain_text("33%, likely 6% to 79%")

    table = as_table(observe(UNCERTAIN, camera=(-2, -2), noise=1))
    api.post(
        "/vehicles/van/observations?wait=60&speed_kmh=50&driver_id=d2", content=table
    ).raise_for_status()
    [tentative] = api.items("/events", tentative=True)
    page.visit(f"review/{tentative['id']}")
    see(page, "or a reviewer confirms it")
    button(page, "Confirm").click()
    see(page, "Nothing is waiting")
    assert api.get("/drivers/d2").json()["score"] > 0
