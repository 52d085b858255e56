"""Recordings that are filed wrongly: how each shows, and the way out."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, PHONE, button, check_layout, panel, see
from tests.support.service import at

pytestmark = pytest.mark.live
NAME = "2026_0504_103000_01I.MP4"


def start_of(api, recording):
    return api.get(f"/recordings/{recording['id']}").json()["started_at"]


def test_an_undated_clip_is_corrected_and_not_assigned(api, page, tmp_path):
    api.patch("/options", json={"time_zone": "Europe/Berlin"})
    api.put("/drivers/d1", json={"name": "Ann Lee"})
    clip = api.clip("clip.mp4", tmp_path, seconds=2)
    page.visit("vehicles/car")
    stretches = panel(page, "Unassigned time")
    expect(stretches).to_contain_text("Undated")
    assert button(stretches, "Assign").count() == 0
    button(stretches, "Correct the clip").click()
    page.get_by_label("Start, in the zone Europe/Berlin").fill("2025-10-26T02:30")
    page.get_by_label("The clocks showed that twice").select_option(label="The second time")
    page.get_by_label("Driver id").fill("ann")
    check_layout(page, "Nothing is deleted")
    button(page.get_by_role("dialog"), "Save").click()
    page.get_by_label("Ann Lee (d1)").check()
    button(page, "Go on").click()
    see(page, "All recorded time in this period has a driver")
    assert start_of(api, clip) == "2025-10-26T01:30:00Z"
    assert [r["id"] for r in api.items("/recordings", driver_id="d1")] == [clip["id"]]

    page.visit(f"recordings/{clip['id']}")
    button(page, "Correct").click()
    page.get_by_label("Take the correction of its time back").check()
    button(page.get_by_role("dialog"), "Save").click()
    expect(page.get_by_role("heading", level=1)).not_to_contain_text("2025")


def test_today_leads_to_each_clash_doubt_and_withheld_recording(api, page, tmp_path):
    api.patch("/options", json={"time_zone": "Europe/Berlin"})
    api.drive(GLANCE, "ben", vehicle="van1")
    wrong = api.drive(GLANCE, "ben", 5, vehicle="van2")
    doubted = api.clip("2025_1026_023000_01I.MP4", tmp_path)
    api.post(
        "/assignments",
        json={"driver_id": "gone", "vehicle_id": "bus", "from": at(9000), "to": at(9900)},
    )
    api.delete("/drivers/gone")
    moved = api.drive(GLANCE, None, 600, vehicle="bus")
    api.patch(f"/recordings/{moved['id']}", json={"started_at": at(9100)})
    page.visit("")
    panel(page, "Recordings to check").get_by_role("link", name="See them all").click()
    marks = page.locator(".badge")
    expect(marks).to_have_text(["Held back", "Clash", "Clash", "Time in doubt"])
    check_layout(page, "could mean two moments")

    button(page, "Correct the clip").last.click()
    button(page, "Use its file's name").click()
    expect(page.get_by_label("The clocks showed that twice")).to_have_value("")
    page.get_by_label("The clocks showed that twice").select_option(label="The first time")
    button(page, "Save").click()
    expect(marks).to_have_count(3)
    assert start_of(api, doubted) == "2025-10-26T00:30:00Z"
    button(page, "Correct the clip").first.click()
    page.get_by_label("Take the correction of its time back").check()
    button(page, "Save").click()
    expect(marks).to_have_count(2)

    page.visit(f"recordings/{wrong['id']}")
    expect(page.get_by_text("At the same time")).to_contain_text("in van1")
    button(page, "Correct the clip").click()
    page.get_by_label("Driver id").fill("cy")
    button(page, "Save").click()
    button(page, "Add the driver").click()
    see(page, "cy in van2")
    page.visit("recordings")
    see(page, "Nothing to check")


def test_a_change_of_clock_says_what_it_would_move_and_then_what_it_moved(api, page, tmp_path):
    booking = {"driver_id": "ann", "vehicle_id": "car", "from": at(0), "to": at(3600)}
    api.post("/assignments", json=booking | {"reference": "B1"})
    clip = api.clip(NAME, tmp_path)
    page.visit("settings")
    page.get_by_label("The fleet's time zone").select_option("Europe/Berlin")
    button(page, "Save these").click()
    check_layout(page, "Of those, with another driver or none: 1")
    button(page, "Cancel").click()
    see(page, "Nothing was changed")
    assert start_of(api, clip) == "2026-05-04T10:30:00Z"
    page.reload()
    see(page, "These changes are not saved yet")
    button(page, "Save these").click()
    button(page.get_by_role("dialog"), "Save").click()
    see(page, "Saved. Recordings with a new time: 1. Of those, with another driver or none: 1.")

    page.visit("vehicles/car")
    page.get_by_label("Time zone of its clock").select_option("Europe/Athens")
    page.get_by_label("The time in its camera's GPS").select_option("local")
    button(page, "Save the vehicle").click()
    page.get_by_label("The clips so far").select_option("false")
    button(page.get_by_role("dialog"), "Save").click()
    see(page, "Saved. No recording moved.")
    assert start_of(api, clip) == "2026-05-04T08:30:00Z"
    assert api.get("/vehicles/car").json()["gps_time"] == "local"


def test_a_failed_files_error_squeezes_no_column(api, page):
    api.drive(GLANCE)
    form = {"files": {"video": ("notes.mp4", b"not a video")}, "data": {"started_at": at(600)}}
    assert api.post("/vehicles/car/recordings?wait=60", **form).json()["status"] == "failed"
    page.set_viewport_size(PHONE)
    page.visit("vehicles/car")
    see(page, "Failed: ")
    for cell in panel(page, "Recordings").locator("td:has(a.name)").all():
        assert cell.bounding_box()["width"] > 130
