"""Reviewing at a person's speed."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, PHONE, button, check_layout, panel, see

pytestmark = pytest.mark.live


def verdicts(api):
    return [event["review"] and event["review"]["status"] for event in api.items("/events")]


def ready(page, event):
    page.wait_for_url(f"**/review/{event['id']}")
    expect(button(page, "Confirm")).to_be_enabled()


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
    button(page, "Dismiss").click()
    check_layout(page, "It is now coached by manager. Nothing was stored")
    expect(page.get_by_label("Note for managers")).to_have_value("called to coach")
    ready(page, events[2])
    before = api.get("/drivers/d1/distraction").json()["score"]
    page.keyboard.press("d")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/review/{events[3]['id']}")
    assert api.get("/drivers/d1/distraction").json()["score"] < before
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
    button(page, "Dismiss").click()
    expect(page.get_by_text("Nothing was stored")).to_be_in_viewport(ratio=1)
    button(page, "Dismiss").click()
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
