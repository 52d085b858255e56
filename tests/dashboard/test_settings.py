import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.dashboard.pages import GLANCE, HOSTILE, PHONE, button, check_layout, see
from tests.support.providers import providing
from tests.support.receivers import receiving
from tests.support.released import bearer
from tests.support.servers import eventually

pytestmark = pytest.mark.live


def test_settings_reach_the_api_and_say_what_is_wrong_or_would_go(api, page):
    api.drive(GLANCE)
    page.allowed = "422"
    page.visit("settings")
    page.get_by_text("All thresholds").click()
    for box in page.locator("#policy [placeholder=Off]").all():
        box.fill("")
    page.get_by_label("Closure seconds").fill("9")
    button(page, "Save the policy").click()
    see(page, "“Sleep seconds” (3) cannot be shorter than “Closure seconds” (9)")
    page.get_by_label("Closure seconds").fill("2")
    button(page, "Save the policy").click()
    see(page, "Saved.")
    policy = api.get("/policy").json()
    assert [policy[f"{name}_seconds"] for name in ("closure", "time_sharing")] == [2, None]

    page.get_by_label("Zone set").select_option("own")
    button(page, "Add a zone").click()
    page.get_by_label("Name", exact=True).last.fill("Meter")
    page.get_by_label("Right °").last.fill("20")
    button(page, "Save the zones").click()
    expect(page.locator("#zones .outcome")).to_have_text(
        "Zones, number 12: meter needs both yaw and pitch, or neither."
    )
    page.get_by_label("Up °").last.fill("-30")
    button(page, "Save the zones").click()
    expect(page.locator("#zones .outcome")).to_have_text("Saved.")
    assert api.get("/zones").json()["zones"][-1]["name"] == "meter"

    page.get_by_label("Event days").fill("0.0000001")
    button(page, "Save retention").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 recording, with its part of every score")
    button(page, "Cancel").click()
    see(page, "Nothing was changed")
    assert api.get("/options").json()["event_days"] is None

    page.get_by_label("Id of the new group").fill("north")
    button(page, "Add a group").click()
    see(page, "Id north, with 0 drivers")
    page.get_by_label("Name of the new key").fill("Morning shift")
    page.get_by_role("group", name="Only for the groups").get_by_label("north").check()
    button(page, "Make a key").click()
    key = bearer(page.locator("#keys kbd.user-select-all").inner_text())
    assert api.get("/me", headers=key).json()["groups"] == ["north"]
    button(page, "Revoke the key Morning shift").click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(page.get_by_text("Morning shift")).to_have_count(0)
    assert api.get("/me", headers=key).status_code == 401


def test_a_webhook_that_is_gone_is_enabled_rotated_and_replayed(api, page):
    with receiving() as receiver:
        receiver.answers += [410]
        page.visit("settings")
        page.get_by_label("URL for events").fill(receiver.url)
        button(page, "Add a webhook").click()
        see(page, "Copy this signing secret")
        api.drive([])
        eventually(lambda: not api.items("/webhooks")[0]["enabled"])
        page.visit("settings/webhooks")
        see(page, "The receiver answered 410 Gone.")
        for name in ("Enable", "Rotate the secret", "Make it", "Stop the old secret"):
            button(page, name).click()
        expect(page.get_by_text("The old secret signs too")).to_have_count(0)
        secret = page.locator("#webhooks kbd.user-select-all").inner_text()
        page.get_by_role("link", name="Deliveries").click()
        check_layout(page, "1 try. The last")
        button(page, "Replay recording.ended").click()
        [(headers, body)] = eventually(lambda: receiver.received[1:])
    assert Webhook(secret).verify(body, headers)["type"] == "recording.ended"


def test_a_slip_makes_no_group_and_holds_no_key_to_nothing(api, page):
    api.put("/groups/north", json={"name": "North depot"})
    api.put("/vehicles/van-7", json={})
    page.set_viewport_size(PHONE)
    page.visit("settings")
    page.get_by_label("Id of the new group").fill("north")
    button(page, "Add a group").click()
    expect(page.get_by_text("“North depot” has that id already")).to_be_in_viewport(ratio=1)

    page.get_by_label("Name of the new key").fill("Cab")
    page.get_by_label("Only for the vehicle").fill("VAN7")
    button(page, "Make a key").click()
    page.get_by_role("dialog").get_by_label("van-7").check()
    button(page, "Go on").click()
    expect(page.get_by_text("Copy this key now")).to_be_in_viewport()
    page.get_by_label("Only for the vehicle").fill("vna-7")
    button(page, "Make a key").click()
    check_layout(page, "There is no vehicle with the id “vna-7”")
    button(page, "Cancel").click()
    see(page, "Nothing was changed")
    assert [key["vehicle_id"] for key in api.items("/keys")] == [None, "van-7"]

    page.visit("vehicles/van-7")
    page.get_by_role("group", name="Groups").get_by_label("North depot").check()
    button(page, "Save the vehicle").click()
    see(page, "Saved.")
    assert [(g["name"], g["vehicles"]) for g in api.items("/groups")] == [("North depot", 1)]


def test_a_webhook_that_fails_every_message_says_so_on_today(api, page):
    with receiving() as receiver:
        receiver.answers += [500] * 20
        api.post("/webhooks", json={"url": receiver.url})
        api.drive([])
        eventually(lambda: api.items("/webhooks")[0]["failing_since"])
        page.reload()
        see(page, "No message has reached the webhook")
        page.get_by_role("link", name="See why").click()
        check_layout(page, "Failing since")
        expect(page.get_by_text("The last try")).to_contain_text("500")


def test_a_seat_is_set_for_the_fleet_and_corrected_for_a_recording(api, page):
    recording = api.drive(GLANCE)
    page.visit("vehicles/car")
    button(page, "Save the vehicle").click()  # which must not fix its seat
    see(page, "Saved.")
    page.visit("settings")
    page.get_by_label("Share to check").fill("10")
    button(page, "Save the share").click()
    page.get_by_label("The driver sits on the").select_option("right")
    button(page, "Save the seat").click()
    see(page, "Saved. Recordings judged again for this seat: 1.")
    assert api.get("/options").json()["spot_check_share"] == 0.1
    page.visit(f"recordings/{recording['id']}")
    button(page, "Correct").click()
    seat = page.get_by_role("dialog").get_by_label("Driver's seat")
    expect(seat).to_contain_text("As it was read: right")
    seat.select_option("left")
    button(page, "Save").click()
    eventually(lambda: api.get(f"/recordings/{recording['id']}").json()["seat"] == "left")


def test_a_person_signs_in_through_the_provider_that_an_admin_has_set(api, page):
    api.put("/groups/north", json={"name": "North depot"})
    page.allowed = "403"
    page.route("**/*.min.css", lambda route: route.fulfill(content_type="text/css"))  # the mock's
    with providing() as provider:
        provider.add("ann", name=HOSTILE, groups=["leads"])
        page.visit("settings/people")
        client = provider.register(page.locator("#people kbd").inner_text())
        page.get_by_label("Issuer").fill(provider.issuer)
        page.get_by_label("Client id").fill(client["client_id"])
        page.get_by_label("Client secret").fill(client["client_secret"])
        button(page, "Add a grant").click()
        page.get_by_label("Has the value").fill("leads")
        page.locator("#people").get_by_label("North depot").check()
        button(page, "Save the sign-in").click()
        check_layout(page, "People sign in at")
        link = page.locator("#people kbd").first.inner_text()
        assert client["client_secret"] not in page.evaluate("JSON.stringify(sessionStorage)")
        button(page, "Sign out").click()
        see(page, "paste a key")

        def sign_in(subject):
            button(page, "Sign in with your account").click()
            page.get_by_placeholder("sub").fill(subject)
            button(page, "Authorize").click()

        page.goto(link)
        check_layout(page, "Use your own account")
        sign_in("eve")
        see(page, "Someone (eve) has no access")
        page.get_by_role("link", name="Begin again").click()
        page.visit("accuracy")
        sign_in("ann")
        see(page, f"Signed in as {HOSTILE} (ann)")
    expect(page.get_by_role("heading", level=1)).to_have_text("Accuracy")
    key = bearer(page.evaluate("localStorage.getItem('gazeway-key')"))
    me = api.get("/me", headers=key).json()
    assert (me["scopes"], me["groups"]) == (["review"], ["north"])
    button(page, "Sign out").click()
    see(page, "Use your own account")
    assert api.get("/me", headers=key).status_code == 401
