"""Preparing a talk, and finding things again: nothing is lost on the way, or hidden by a period."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, button, check_layout, menu, panel, see
from tests.support.service import at

pytestmark = pytest.mark.live
MONTH = 30 * 86400


def test_ticks_and_a_note_outlive_back_and_the_driver_finds_what_the_talk_was_about(api, page):
    api.drive(GLANCE * 3)
    page.visit("drivers/d1")
    boxes = page.get_by_role("checkbox")
    expect(boxes).to_have_count(3)
    for box in boxes.all():
        box.check()
    panel(page, "Events").get_by_role("link", name="Long glance").first.click()
    see(page, "See the recording")
    for event in api.items("/events")[:2]:
        api.dispute(event)
    page.go_back()
    see(page, "3 events ticked")
    boxes.first.uncheck()
    expect(boxes.first).to_be_disabled()
    button(page, "Coach on these").click()
    page.get_by_label("What you agreed").fill("Phone in the glove box")
    page.go_back()
    page.go_forward()
    button(page, "Coach on these").click()
    see(page, "1 event is left out: disputed")
    expect(page.get_by_label("What you agreed")).to_have_value("Phone in the glove box")
    button(page, "Save the talk").click()
    expect(panel(page, "Coaching")).to_contain_text("Phone in the glove box")
    expect(page.locator(":checked")).to_have_count(0)

    api.drive([], start=MONTH)
    page.visit("drivers/d1")
    page.get_by_role("link", name="earlier recordings, up to May 4, 2026").click()
    check_layout(page, "later recordings, up to Jun 3, 2026")
    page.goto(api.link()["url"])
    see(page, "earlier events, up to May 4, 2026")
    page.get_by_text("The event of this talk").click()
    expect(panel(page, "Coaching").locator(".event")).to_contain_text(["Coached"])
    check_layout(page, "No events in this period")


def test_the_menu_keeps_what_was_shown_and_each_search_takes_part_of_a_name(api, page):
    api.put("/drivers/d1", json={"name": "Élodie Marsh", "groups": ["north"]})
    rental = {"driver_id": "d1", "vehicle_id": "Öl-1", "from": at(0), "reference": "Bk-77"}
    api.post("/assignments", json=rental | {"to": at(60)})
    api.drive(GLANCE, None, vehicle="Öl-1")
    api.drive(GLANCE * 2, "d2", 600)
    api.drive([], "d2", MONTH)
    shown = "from=2026-05-04&to=2026-05-05&group=north"
    page.visit(f"fleet?{shown}")
    see(page, "Élodie Marsh")
    menu(page, "Settings")
    page.reload()
    menu(page, "Events")
    expect(page).to_have_url(f"{api.base_url}/#/events?{shown}")

    page.get_by_label("Group").select_option("")
    see(page, "3 events, newest first")
    for text, found in (("éLODIE", "1 event, "), ("D2", "2 events, "), ("öl", "1 event, ")):
        page.get_by_label("Search events").fill(text)
        see(page, found)
    for place, label, text, found in (
        ("rentals?from=2020-01-01&to=2020-01-02", "Search all rentals", "marsh", "Bk-77"),
        ("vehicles", "Search vehicles", "öL", "Öl-1"),
        ("audit", "Search the log", "MARSH", "Changed driver"),
    ):
        page.visit(place)
        page.get_by_label(label).fill("nothing like it")
        see(page, "matches")
        page.get_by_label(label).fill(text)
        see(page, found)
