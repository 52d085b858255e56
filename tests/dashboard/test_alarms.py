"""What is left to a person: an unclear alarm, a spot check, and a lesson."""

import pytest
from playwright.sync_api import expect

from gazeway_service.store.tables import SpotCheck
from tests.dashboard.pages import GLANCE, button, check_layout, panel, see
from tests.support.servers import eventually

pytestmark = pytest.mark.live


def test_an_alarms_stills_are_shown_and_a_spot_check_adds_what_was_missed(
    api, page, server, tmp_path
):
    clip = api.clip("20260504_080000.mp4", tmp_path, seconds=4, alarm="phone")
    page.visit("alarms")
    button(page, "2.0 s").click()
    expect(page.get_by_role("img", name="The driver at 2.0 s")).to_be_visible()
    check_layout(page, "could not be judged")
    page.get_by_role("link", name="Phone alarm").click()
    expect(panel(page, "The camera's alarm: Phone")).to_contain_text("Unclear")

    fleet = api.get("/me").json()["fleet_id"]
    with server.database.write(fleet) as session:  # no dark clip is refuted, so none is drawn
        session.add(SpotCheck(fleet_id=fleet, recording_id=clip["id"], kind="refuted_alarm"))
    page.visit("review")
    page.get_by_role("link", name="1 spot check").click()
    expect(button(page, "Nothing")).to_be_enabled()
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    see(page, "No spot check is waiting")
    button(page, "Undo").click()
    check_layout(page, "Did it happen after all?")
    button(page, "Missed").click()
    page.get_by_label("What happened").select_option("phone_in_hand")
    button(page, "Add it").click()
    see(page, "The last one: missed")
    assert api.get("/accuracy").json()["refuted_alarms"]["wrong"] == 1
    assert len(api.items("/events", type="phone_in_hand", review="confirmed")) == 1
    page.visit("audit")
    page.get_by_role("listitem").filter(has_text="Viewed still").get_by_role("link").first.click()
    see(page, "Glance figures")


def test_a_lesson_is_shown_and_can_be_forgotten(api, page):
    api.drive(GLANCE)
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "dismissed", "reason": "wrong"})
    api.drive([(1, "road"), *GLANCE], start=3600)
    page.visit("accuracy")
    check_layout(page, "1 event held back")
    button(page, "Forget Long glance").click()
    see(page, "No lessons")
    assert eventually(lambda: api.items("/events", review="pending"))
