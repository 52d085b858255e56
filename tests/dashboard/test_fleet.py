"""A manager's week: the overview, a driver, a talk with them, and their own page."""

import csv
import zipfile
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import GLANCE, HOSTILE, button, check_layout, figure, panel, see
from tests.support.servers import eventually

pytestmark = pytest.mark.live
LABELS = "[...document.querySelectorAll('.cabin text')].map((text) => text.getBoundingClientRect())"


@pytest.mark.thorough
def test_the_demo_fills_the_views_and_leaves_nothing(api, page):
    policy = api.get("/").headers["content-security-policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)
    check_layout(page, "Try your webcam")
    assert api.key not in page.url
    button(page, "Load the demo").click()
    see(page, "still being analysed")
    for place, text in (("import", "File of bookings"), ("settings", "In use here")):
        page.visit(place)
        check_layout(page, text)
    eventually(lambda: api.items("/events", review="disputed"))
    page.visit("")
    expect(panel(page, "Got worse")).to_contain_text("Demo driver 3")
    expect(panel(page, "Cameras that need attention").locator(".badge")).to_have_text(
        ["Blocked", "Badly aimed", "Silent"]
    )
    expect(panel(page, "Often wrongly accused")).to_contain_text(["demo-car-3"])
    check_layout(page, "I was in a queue")
    page.get_by_label("Group").select_option(label="Demo depot south")
    page.get_by_role("link", name="Fleet").click()
    expect(page.locator("tbody a")).to_have_text(["Demo driver 4", "Demo driver 5"])
    assert "group=demo-south" in page.url
    check_layout(page, "Low coverage")

    [dismissed] = api.items("/events", review="dismissed", driver_id="demo-3")
    [tentative] = api.items("/events", tentative=True)
    for event, look in ((tentative, "tentative"), (dismissed, "dismissed")):
        for place in (f"vehicles/{event['vehicle_id']}", f"recordings/{event['recording_id']}"):
            page.visit(place)
            expect(page.get_by_role("heading", level=1)).to_contain_text(
                "Recording" if "recordings" in place else event["vehicle_id"]
            )
            expect(page.locator(f".track .mark.{look}:not(.key)")).to_have_count(1)
    check_layout(page, "A seat belt")
    for a, b in combinations(page.evaluate(LABELS), 2):
        assert any(
            p[x] <= q[y]
            for p, q in ((a, b), (b, a))
            for x, y in (("right", "left"), ("bottom", "top"))
        )
    page.visit("alarms")
    check_layout(page, "Phone alarm")
    expect(page.locator(".tiles .number")).to_have_text(["4", "2", "6", "57 s"])
    expect(page.locator(".inset .event .name")).to_contain_text(["Phone in hand"])
    page.get_by_role("link", name="Watching saved").click()
    see(page, "in plain view, and held no phone")
    page.visit("vehicles?show=trouble")
    check_layout(page, "Badly aimed")

    assert api.post("/vehicles/demo-car-1/recordings", files={"video": b"real"}).status_code == 409
    page.visit("")
    button(page, "Remove the demo").click()
    button(page.get_by_role("dialog"), "Remove").click()
    see(page, "There are no drivers yet")
    assert [api.items(f"/{kind}") for kind in ("vehicles", "groups", "events")] == [[]] * 3


def test_a_driver_is_coached_disputes_an_event_and_is_exported_and_erased(api, page):
    api.patch("/options", json={"time_zone": "Asia/Tokyo"})
    api.drive(GLANCE * 2)
    api.put("/drivers/d1", json={"name": HOSTILE})
    page.visit("drivers/d1?from=2026-06-01&to=2026-06-08")
    see(page, "The newest recording ended on May 4, 2026, 5:00 PM")
    page.get_by_role("link", name="Show that week").click()
    scored = api.get("/drivers/d1/distraction").json()
    expect(figure(page, "Distraction score")).to_have_text(str(scored["score"]))
    expect(figure(page, "Likely range")).to_have_text("{} to {}".format(*scored["score_interval"]))
    expect(page.locator(".hero")).to_contain_text("Apr 28 – May 4, 2026")  # noqa: RUF001
    see(page, "Speed unknown")
    page.locator(".period summary").click()
    page.get_by_label("First day").fill("2026-05-04")
    button(page, "Show these days").click()
    expect(page).to_have_url(f"{api.base_url}/#/drivers/d1?from=2026-05-04&to=2026-05-05")

    page.get_by_role("checkbox").first.check()
    button(page, "Coach on these").click()
    page.get_by_label("What you agreed").fill("Phone in the <b>glove box</b>")
    button(page, "Save the talk").click()
    expect(panel(page, "Coaching")).to_contain_text("There is nothing to compare yet")
    expect(panel(page, "Events")).to_contain_text("Coached")
    button(page, "Make a link").click()
    url = page.locator("kbd.user-select-all").inner_text()
    check_layout(page, "Works until")
    assert page.locator("main img, main b").count() == 0

    page.goto(url)
    button(page, "Dispute").last.click()
    page.get_by_label("What happened").fill("A wasp")
    button(page, "Send").click()
    check_layout(page, "The driver: A wasp")
    page.emulate_media(media="print")
    see(page, "Phone in the <b>glove box</b>")
    assert page.locator("button:visible, nav").count() == 0
    page.emulate_media(media="screen")

    page.visit("events")
    page.get_by_label("Verdict").select_option("disputed")
    see(page, "1 event, newest first")
    page.reload()
    check_layout(page, "1 event, newest first")
    with page.expect_download() as sheet:
        button(page, "Export CSV").click()
    [row] = csv.DictReader(sheet.value.path().read_text("utf-8-sig").splitlines())
    page.goto(row["page_url"])
    see(page, "The driver says: A wasp")

    page.visit("settings/drivers")
    page.get_by_label("Driver id").fill("d1")
    with page.expect_download() as export:
        button(page, "Export the driver").click()
    assert b"glove box" in zipfile.ZipFile(export.value.path()).read("index.html")
    button(page, "Erase the driver").click()
    for loss in ("2 events", "1 open dispute", "1 coaching note"):
        expect(page.get_by_role("dialog")).to_contain_text(loss)
    page.get_by_label("Type their id").fill("d1")
    button(page, "Erase for good").click()
    see(page, "is erased")
    page.get_by_role("link", name="Audit log").click()
    check_layout(page, "Erased driver d1")
    page.allowed = "401"
    page.goto(url)
    see(page, "This link has expired or was revoked")


def test_a_stare_has_one_name_under_six_zones(api, page):
    api.put("/zones", json={"name": "six"})
    recording = api.drive([(30, "road"), (7, "right_window")], speed_kmh=100)
    page.visit(f"recordings/{recording['id']}?t=33")
    see(page, "mostly at the right window")
    see(page, "00:33 · Right window, which your zones count as right mirror")
    expect(page.locator(".cabin .lit")).to_have_text("Right window")


def test_it_pages_and_searches_and_says_whose_fault_a_failure_is(api, page):
    rows = [f"d{n:02},car{n},2026-05-04T08:00Z,2026-05-04T09:00Z" for n in range(30)]
    api.post("/assignments/import", content="\n".join(["driver,vehicle,from,to", *rows]))
    page.allowed = "ERR_|401|404"
    page.visit("fleet")
    button(page, "Next").click()
    see(page, "d25")
    page.reload()
    see(page, "d25")
    page.context.set_offline(True)
    page.get_by_label("Search drivers").fill("d07")
    see(page, "The server cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("tbody a")).to_have_text(["d07"])
    page.visit("watch/nobody")
    see(page, "There is no driver with the id")

    button(page, "Sign out").click()
    check_layout(page, "paste a key")
    assert page.get_by_role("alert").count() == 0
    for wrong in ("wrong", "wr“ong"):
        page.get_by_label("API key").fill(wrong)
        button(page, "Sign in").click()
        see(page, "That key is not valid")
    page.get_by_label("API key").fill(f" “{api.key}”")
    button(page, "Sign in").click()
    see(page, "Signed in as manager")
