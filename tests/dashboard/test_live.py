"""This device's camera: a stream, and the wizard."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.live import read
from tests.dashboard.pages import button, check_layout, panel, see
from tests.support import clips
from tests.support.servers import eventually

pytestmark = pytest.mark.live
# A driver who does as the voice says, filmed by a camera with a slight shake. They can be `away`.
OBEDIENT = """async pictures => {
    const images = {}, canvas = document.createElement('canvas');
    Object.assign(canvas, {width: 540, height: 960});
    for (const [name, png] of Object.entries(pictures)) {
        images[name] = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    }
    let pose = 'road', tick = 0;
    Object.assign(window, {spoken: [], away: true});
    speechSynthesis.speak = ({text}) => {
        spoken.push(text);
        pose = text.startsWith('Look') && away ? 'away' : text.includes('left') ? 'left' : 'road';
    };
    const pen = canvas.getContext('2d');
    setInterval(() => pen.drawImage(images[pose], 3 * (tick++ % 3), 0), 100);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
}"""


def test_live_names_the_servers_error_then_shows_the_zone_and_sounds_the_alert(api, page):
    api.put("/policy", json={"blocked_seconds": 1})
    page.evaluate("() => { window.beeps = 0; OscillatorNode.prototype.stop = () => beeps++ }")
    refusal = {"status": 403, "body": json.dumps({"detail": "This key is for another vehicle."})}
    page.route("**/drivers/webcam/live", lambda route: route.fulfill(**refusal))
    page.allowed = "403"
    page.visit("live")
    button(page, "Start the camera").click()
    see(page, "This key is for another vehicle.")
    page.unroute("**/drivers/webcam/live")
    button(page, "Stop").click()
    button(page, "Start the camera").click()
    expect(page.locator(".cabin .lit")).to_have_text("Road")
    expect(page.locator(".mirror path")).to_have_count(1)
    check_layout(page, "Alert, level 1 of 3: Camera blocked")
    assert page.evaluate("beeps") > 2

    viewer = page.context.new_page()
    viewer.goto(f"{api.base_url}/")
    panel(viewer, "Live now").get_by_role("link", name="webcam").click()
    expect(viewer.locator(".prompt")).not_to_be_empty()
    button(page, "Stop").click()
    expect(page.get_by_role("heading", name="Recording of")).to_be_visible()
    see(viewer, "This driver is not streaming")


def test_the_wizard_stops_at_an_unseen_road_and_keeps_only_the_calibration(api, page, data):
    poses = [picture for _, picture in read(data / "clips/desk-turns.mp4", 1)]
    shown = {"road": poses[0], "left": poses[9], "away": poses[0] * 0}
    page.evaluate(OBEDIENT, {n: clips.as_base64(p) for n, p in shown.items()})
    api.put("/zones", json={"zones": ["road", "left_mirror"]})

    def hurry(route):  # a shorter countdown, for the suite's sake
        source = (
            route.fetch()
            .text()
            .replace("lead_seconds: 3, seconds: 2.5", "lead_seconds: 1, seconds: 1.2")
        )
        route.fulfill(body=source, content_type="text/javascript")

    page.route("**/views/wizard.js", hurry)
    page.visit("calibrate/learner")
    button(page, "Start the camera").click()
    button(page, "Begin").click()
    see(page, "You were not seen looking at the road, so nothing was saved")
    page.evaluate("away = false")
    button(page, "Begin").click()
    check_layout(page, "All zones are good")
    assert [text for text in page.evaluate("spoken") if text.startswith("Look")] == [
        *["Look at the road"] * 2,
        "Look at the left mirror",
    ]
    button(page, "Redo Left mirror").click()
    see(page, "Zone 1 of 1")
    button(page, "Cancel").click()
    see(page, "Park the car")
    eventually(lambda: not api.items("/recordings"))
    [profile] = api.items("/drivers/learner/profiles")
    assert (profile["origin"], profile["version"], api.items("/events")) == ("guided", 1, [])
