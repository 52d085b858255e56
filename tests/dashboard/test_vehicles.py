"""Vehicles, who drove them, and their cards."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, HOSTILE, button, check_layout, figure, panel, see
from tests.support import clips
from tests.support.service import at

pytestmark = pytest.mark.live


def text_file(text):
    return {"name": "export.csv", "mimeType": "text/csv", "buffer": text.encode()}


def test_time_is_assigned_by_import_and_by_hand_and_a_rental_is_found(api, page):
    api.patch("/options", json={"time_zone": "Europe/Berlin"})
    api.drive(GLANCE, None)
    api.drive(GLANCE, None, 7200)
    page.visit("import")
    booking = "Booking,Customer,Car,Start,End\nB-7,renter,car,2026-05-04 09:00,2026-05-04 11:00"
    speeds = "\n".join(["vehicle,time,speed_kmh", *(f"car,{at(t)},64" for t in range(0, 30, 5))])
    for kind, text, told in (("bookings", booking, "New1"), ("telematics", speeds, "6 rows used")):
        page.get_by_label(f"File of {kind}").set_input_files(text_file(text))
        button(page, f"Preview the {kind}").click()
        expect(panel(page, kind.title())).to_contain_text(told)
        stored = (
            api.items("/assignments")
            if kind == "bookings"
            else api.items("/events")[1]["speed_kmh"]
        )
        assert not stored
        button(page, f"Import the {kind}").click()
        expect(panel(page, kind.title())).to_contain_text("Imported")
    assert api.items("/events")[1]["speed_kmh"] == 64

    page.visit("vehicles/car")
    button(page, "Assign May 4, 2026, 12:00 PM").click()
    page.get_by_role("dialog").get_by_label("Driver id").fill("late")
    page.get_by_label("To (empty while it lasts)").fill("2026-05-04T13:30")
    button(page.get_by_role("dialog"), "Save").click()
    button(page, "Add the driver").click()
    see(page, "All recorded time in this period has a driver")
    assert api.items("/assignments", driver_id="late")[0]["to"] == "2026-05-04T11:30:00Z"
    expect(page.locator("a.turn")).to_have_text(["late", "renter"])
    check_layout(page, "Sees the driver")
    for mount, zone in (("rear_mirror", "Europe/Paris"), ("", "")):
        page.get_by_label("Where the camera sits").select_option(mount)
        page.get_by_label("Time zone of its clock").select_option(zone)
        expect(page.get_by_text("Saved.")).to_have_count(0)
        button(page, "Save the vehicle").click()
        see(page, "Saved.")
        stored = api.get("/vehicles/car").json()
        assert (bool(stored["camera"]), stored["time_zone"]) == (bool(mount), zone or None)

    page.visit("rentals?from=2020-01-01&to=2020-01-02")
    page.get_by_label("Search all rentals").fill("b-7")
    check_layout(page, "renter")
    page.get_by_role("link", name="B-7").click()
    expect(figure(page, "Events")).to_have_text("1")
    button(page, "Delete").click()
    check_layout(page, "1 event will leave the score of renter")

    health = {"version": "1", "source": "camera", "estimator": "geometry"}
    for vehicle, status in (("van", "ok"), ("bus", "camera_blocked")):
        api.put(f"/vehicles/{vehicle}/agent", json={"status": status, "health": health})
    page.visit("")
    expect(panel(page, "Cameras that need attention").locator("li").first).to_contain_text("bus")
    panel(page, "Live now").get_by_role("link", name="van").click()
    check_layout(page, "Watching")


def test_a_card_is_sent_once_and_each_row_says_how_it_went(api, page, tmp_path):
    api.put("/policy", json={"blocked_seconds": 1})
    (folder := tmp_path / "card" / "Movie").mkdir(parents=True)
    (folder / "Parking").mkdir()
    clip = clips.write(
        folder / "2026_0504_080000_001I.MP4", [(2, clips.cabin(0.7)), (2, clips.cabin() * 0)]
    )
    clips.write(folder / "2026_0504_090000_002I.MP4", [(0.5, clips.cabin() * 0)])
    for name in ("2026_0504_080000_001F.MP4", "Parking/2026_0504_100000_003I.MP4", "log.txt"):
        shutil.copy(clip, folder / name)
    page.visit("upload")
    page.get_by_label("Vehicle id").fill("van")
    page.get_by_label("Driver's seat").select_option("right")
    page.get_by_label("Choose a card").set_input_files(folder.parent)
    see(page, "2 sent, 2 left out")
    page.get_by_label("Choose a card").set_input_files(folder.parent)
    see(page, "2 sent, 2 there already, 4 left out")
    assert len(api.items("/recordings")) == 2

    rows = panel(page, "Received").locator("li")
    expect(rows.first).to_contain_text("No score: the driver's face was not seen")
    expect(rows.last).to_contain_text("Unassigned in van")
    api.post("/assignments", json={"driver_id": HOSTILE, "vehicle_id": "van", "from": at(0)})
    expect(rows.last).to_contain_text(f"{HOSTILE} in van")
    rows.last.get_by_role("link", name="See the result").click()
    button(page, "00:02").click()
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(2)
    page.get_by_role("link", name="Camera blocked").click()
    expect(panel(page, "Evidence").get_by_role("img")).to_have_attribute(
        "alt", "The driver during the event"
    )

    page.get_by_role("link", name="Upload").click()
    see(page, "Drop clips here")
    (junk := tmp_path / "<b>notes.mp4").write_text("not a video")
    page.get_by_label("Drop clips here").set_input_files(junk)
    see(page, "Failed: The file is not a video")
    page.reload()
    see(page, "<b>notes.mp4")
    expect(rows).to_contain_text(["002I.MP4", "001I.MP4"])
    check_layout(page, "2 sent, 2 there already")
    sender = api.post("/keys", json={"name": "depot", "scopes": ["publish"]}).json()["key"]
    page.goto(f"{api.base_url}/#key={sender}")
    see(page, "Signed in as depot")
    expect(rows).to_have_count(2)
    sent = {(r["vehicle_id"], r["seat"]) for r in api.items("/recordings")}
    assert (sent, [d["id"] for d in api.items("/driver-names")]) == ({("van", "right")}, [HOSTILE])
