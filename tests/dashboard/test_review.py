"""Reviewing at a person's speed."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, button, check_layout, panel, see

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
    page.keyboard.type("called to coach", delay=110)
    expect(page.get_by_label("Note")).to_have_value("called to coach")
    assert verdicts(api) == ["confirmed", "confirmed", None, None, None]

    api.put(f"/events/{events[2]['id']}/review", json={"status": "coached", "note": "First"})
    page.allowed = "412"
    button(page, "Dismiss").click()
    check_layout(page, "It is now coached by manager. Nothing was stored")
    expect(page.get_by_label("Note")).to_have_value("called to coach")
    ready(page, events[2])
    before = api.get("/drivers/d1/distraction").json()["score"]
    page.keyboard.press("d")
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
    assert api.get(f"/events/{events[2]['id']}").json()["review"]["note"] == "First"

    reader = api.post("/keys", json={"name": "reader", "scopes": ["read"]}).json()["key"]
    page.goto(f"{api.base_url}/#key={reader}")
    see(page, "Signed in as reader")
    page.visit(f"review/{events[2]['id']}")
    expect(panel(page, "History").locator("li")).to_contain_text(["First", "Undone by second"])
    assert button(page, "Confirm").count() == button(page, "Undo this verdict").count() == 0
