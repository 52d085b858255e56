"""The dashboard in real Chromium, against a real `gazeway serve`."""

import re
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from standardwebhooks import Webhook

from benchmarks.live import read
from tests.support import clips
from tests.support.browser import browser, camera_file
from tests.support.clips import cabin, swaying
from tests.support.receivers import receiving
from tests.support.servers import KEY, eventually, serving
from tests.support.service import at
from tests.support.timelines import as_table, observe

HOSTILE = '<img src=x onerror="alert(1)">'
expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with serving(workers=1, GAZEWAY_DATA_DIR=str(tmp_path_factory.mktemp("dashboard"))) as client:
        client.put("/policy", json={"blocked_seconds": 1})
        yield client


@contextmanager
def signed_in(api, camera=None, allowed="^$"):
    """A page that must log no errors, which is also how a breach of the CSP would show."""
    errors = []
    with browser(camera) as page:
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.visit = lambda place: page.goto(f"{api.base_url}/#/{place}")
        page.goto(f"{api.base_url}/#key={KEY}")
        yield page
    assert [error for error in errors if not re.search(allowed, error)] == []


def check_layout(page, text):
    """Once `text` shows: nothing serious from axe, and nothing wider than a phone."""
    expect(page.get_by_text(text).first).to_be_visible()
    expect(page.get_by_text("Loading…")).to_have_count(0)
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.set_viewport_size({"width": 1280, "height": 720})


def score_on(page):
    return page.locator("dt:text('Distraction score') + dd")


def test_the_demo_goes_through_the_pipeline_and_a_review_changes_its_score(api):
    policy = api.get("/").headers["content-security-policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)
    with signed_in(api) as page:
        check_layout(page, "Try your webcam")
        assert KEY not in page.url
        page.get_by_role("button", name="Load the demo").click()
        check_layout(page, "Demo: phone")
        eventually(lambda: "gazeway_recordings_unfinished 0" in api.get("/metrics").text)
        refused = api.post("/drivers/demo-1/recordings", files={"video": b"real"})
        assert refused.status_code == 409

        [event, *_] = api.get("/events?type=phone_glances").json()["items"]
        score = f"/drivers/{event['driver_id']}/distraction"
        before = api.get(score).json()["score"]
        page.visit(f"drivers/{event['driver_id']}")
        check_layout(page, "Phone glances")
        expect(score_on(page)).to_have_text(str(before))
        likely = "{} to {}".format(*api.get(score).json()["score_interval"])
        expect(page.locator("dt:text('Likely range') + dd")).to_have_text(likely)
        events = f"/recordings/{event['recording_id']}/events"
        doubted = {"items": [event | {"tentative": True}], "next": None}
        page.route(f"**{events}*", lambda route: route.fulfill(json=doubted))
        page.visit(f"recordings/{event['recording_id']}")
        check_layout(page, "Tentative, high")
        page.visit(f"review/{event['id']}")
        check_layout(page, "Kept glancing at the lap")
        page.keyboard.press("d")
        expect(page.get_by_role("button", name="Undo")).to_be_visible()
        after = api.get(score).json()["score"]
        assert after < before
        page.visit(f"drivers/{event['driver_id']}")
        expect(score_on(page)).to_have_text(str(after))

        page.visit("")
        page.get_by_role("button", name="Remove the demo").click()
        expect(page.get_by_text("There are no drivers yet")).to_be_visible()


def test_from_upload_to_result_for_a_driver_whose_name_is_html(api, cabin_clip, tmp_path):
    (junk := tmp_path / "<b>notes.mp4").write_text("not a video")
    with signed_in(api) as page:
        page.visit("upload")
        page.get_by_label("Driver id").fill(HOSTILE)
        page.get_by_label("Drop clips here").set_input_files([junk, cabin_clip])
        check_layout(page, "Failed: The file is not a video")
        page.get_by_role("link", name="See the result").click()
        check_layout(page, "Camera blocked")
        page.get_by_role("button", name="00:07").click()
        assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(7)
        page.evaluate("document.querySelector('video').currentTime = 16")
        expect(page.get_by_text("00:16 · Road")).to_be_visible()

        page.get_by_role("link", name="Camera blocked").click()
        expect(page.get_by_alt_text("The driver during the event")).to_have_js_property(
            "complete", True
        )
        page.get_by_role("link", name=HOSTILE).click()
        expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
        page.visit("")
        check_layout(page, ": camera blocked")
        expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
        assert page.locator("main img, main b").count() == 0


@pytest.mark.live
def test_live_with_a_fake_camera_shows_the_zone_and_sounds_the_alert(api, tmp_path):
    camera = camera_file(tmp_path, swaying(cabin(0.7), 4) + swaying(cabin() * 0, 3))
    with signed_in(api, camera) as page:
        page.evaluate("() => { window.beeps = 0; OscillatorNode.prototype.stop = () => beeps++ }")
        page.visit("live")
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator(".cabin .lit")).to_have_text("Road")
        expect(page.locator(".mirror path")).to_have_count(1)
        check_layout(page, "Alert, level 1 of 3: Camera blocked")
        assert page.evaluate("beeps") > 1

        viewer = page.context.new_page()
        viewer.goto(f"{api.base_url}/")
        viewer.locator("section:has-text('Live now')").get_by_role("link", name="webcam").click()
        check_layout(viewer, "No alert")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("heading", name="Timeline")).to_be_visible()
        expect(viewer.get_by_text("This driver is not streaming")).to_be_visible()


@pytest.mark.live
def test_the_wizard_speaks_counts_down_and_redoes_one_zone(api, data):
    poses = [picture for _, picture in read(data / "clips/desk-turns.mp4", 1)]
    pictures = {
        name: "data:image/png;base64," + clips.as_base64(poses[n])
        for name, n in (("road", 0), ("left", 9))
    }
    # A driver who does as the voice says, filmed by a camera with a slight shake.
    obedient = """async pictures => {
        const images = {}, canvas = document.createElement('canvas');
        Object.assign(canvas, {width: 540, height: 960});
        for (const [name, src] of Object.entries(pictures)) {
            await (images[name] = Object.assign(new Image(), {src})).decode();
        }
        let pose = 'road', tick = 0;
        window.spoken = [];
        speechSynthesis.speak = ({text}) => {
            spoken.push(text);
            pose = text.includes('left') ? 'left' : 'road';
        };
        const pen = canvas.getContext('2d');
        setInterval(() => pen.drawImage(images[pose], 3 * (tick++ % 3), 0), 100);
        navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
    }"""
    api.put("/zones", json={"zones": ["road", "left_mirror"]})
    with signed_in(api) as page:
        page.evaluate(obedient, pictures)
        page.visit("calibrate/learner")
        page.get_by_role("button", name="Start the camera").click()
        page.get_by_role("button", name="Begin").click()
        check_layout(page, "Zone 1 of 2. Measuring in")
        check_layout(page, "All zones are good")
        page.get_by_role("button", name="Redo Left mirror").click()
        expect(page.get_by_text("Zone 1 of 1. Hold your gaze")).to_be_visible()
        page.get_by_role("button", name="Finish").click()
        expect(page.get_by_text("Version 2")).to_be_visible()
        assert page.evaluate("spoken")[:2] == ["Look at the road", "Look at the left mirror"]
    api.put("/zones", json={"name": "full"})


def test_settings_reach_the_api(api):
    with signed_in(api, allowed="422") as page:
        page.visit("settings")
        check_layout(page, "In use here")
        page.get_by_label("Long glance seconds", exact=True).fill("2.5")
        page.get_by_label("Zone set").select_option("own")
        page.get_by_role("button", name="Add a zone").click()
        page.get_by_label("Name", exact=True).last.fill("Meter")
        check_layout(page, "Angles are from the road ahead")
        page.get_by_label("Days to keep it").fill("7")
        page.get_by_label("Name of the new key").fill("Morning shift")
        page.get_by_label("URL for events").fill("http://127.0.0.1:9/")
        for button in (
            "Save the policy",
            "Save the zones",
            "Save retention",
            "Make a key",
            "Add a webhook",
        ):
            page.get_by_role("button", name=button).click()
        expect(page.get_by_text("Saved.")).to_have_count(3)
        expect(page.get_by_text("not a public address")).to_be_visible()
        key = page.locator("kbd.user-select-all").inner_text()
    assert (
        api.get("/me", headers={"Authorization": f"Bearer {key}"}).json()["name"] == "Morning shift"
    )
    assert api.get("/policy").json()["long_glance_seconds"] == 2.5
    assert api.get("/zones").json()["zones"][-1]["name"] == "meter"
    assert api.get("/options").json()["evidence_days"] == 7


def test_a_webhook_that_is_gone_is_enabled_rotated_and_replayed(tmp_path):
    with receiving() as receiver, serving(workers=1, GAZEWAY_WEBHOOK_ALLOW="127.0.0.1/32") as api:
        receiver.answers += [410]
        api.post("/webhooks", json={"url": receiver.url})
        clip = clips.write(tmp_path / "clip.mp4", [(1, cabin())])
        api.post("/drivers/d1/recordings?wait=60", files={"video": clip.read_bytes()})
        eventually(lambda: not api.get("/webhooks").json()["items"][0]["enabled"])
        with signed_in(api) as page:
            page.on("dialog", lambda dialog: dialog.accept())
            page.visit("settings")
            check_layout(page, "The receiver answered 410 Gone.")
            for button in ("Enable", "Rotate the secret", "Stop the old secret"):
                page.get_by_role("button", name=button).click()
            expect(page.get_by_text("The old secret signs too")).to_have_count(0)
            check_layout(page, "Copy this signing secret")
            secret = page.locator("kbd.user-select-all").inner_text()
            page.get_by_role("button", name="Replay failed").click()
            expect(page.get_by_text("Messages queued again: 1.")).to_be_visible()
        [(headers, body)] = eventually(lambda: receiver.received[1:])
    assert Webhook(secret).verify(body, headers)["type"] == "recording.ended"


def test_it_pages_5000_drivers_and_recovers_when_the_server_returns(data_dir):
    with ExitStack() as stack:
        first = stack.enter_context(serving(workers=0))
        with closing(sqlite3.connect(data_dir / "gazeway.db")) as database, database:
            database.executemany(
                "INSERT INTO drivers (fleet_id, id, created_at, synthetic, search_text, revision) "
                "SELECT id, :id, 0, 0, :id, 0 FROM fleets",
                [{"id": f"d{n:04}"} for n in range(5000)],
            )
        page = stack.enter_context(signed_in(first, allowed="ERR_|401"))
        expect(page.locator("tbody tr")).to_have_count(25)
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("link", name="d0025")).to_be_visible()

        first.process.terminate()
        first.process.wait()
        page.get_by_label("Search drivers").fill("d4999")
        expect(page.get_by_text("The server cannot be reached").first).to_be_visible()
        stack.enter_context(serving(workers=0, port=first.base_url.port))
        expect(page.locator("tbody a")).to_have_text(["d4999"])
        page.goto(f"{first.base_url}/#key=wrong")
        check_layout(page, "it is not valid")


def test_a_recording_shows_who_drove_which_part_and_an_event_can_have_no_driver(api):
    table = as_table(observe([(8, "road"), (4, "lap"), (8, "road")]))
    shift = {"driver_id": "late", "vehicle_id": "shared", "from": at(15)}
    api.post("/assignments", json=shift).raise_for_status()
    query = {"started_at": at(0), "wait": 60}
    recording = api.post("/vehicles/shared/observations", content=table, params=query).json()
    with signed_in(api) as page:
        page.visit(f"recordings/{recording['id']}")
        check_layout(page, "In shared: Unassigned 00:00 to 00:15, late 00:15 to 00:20")
        page.get_by_role("link", name="Long glance").click()
        check_layout(page, "Unassigned in shared")
