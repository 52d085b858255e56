"""The Import page asks what it cannot know, and shows the way out of a clash."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.pages import HOSTILE, button, check_layout, figure, panel, see
from tests.support.service import at

pytestmark = pytest.mark.live
EXPORT = f"""Nr;Wer;Wagen;Tag;Von;Bis;Stand
B7;ann;604714;04.05.2026;09:00;10:00;unterwegs
B8;cem;van;04.05.2026;09:00;11:00;unterwegs
B9;dan;van;04.05.2026;10:00;12:00;unterwegs
B10;eva;van;04.05.2026;13:00;14:00;{HOSTILE}"""


def test_a_new_fleet_imports_an_export_that_no_list_knows(api, page):
    page.allowed = "status of 4(09|22)"
    api.put("/drivers/ben", json={"name": "Night driver"})
    api.post("/assignments", json={"driver_id": "ben", "vehicle_id": "60-4714", "from": at(0)})
    page.visit("import")
    card = panel(page, "Bookings")

    def choose(choices):
        for label, value in choices.items():
            card.get_by_label(label, exact=True).select_option(value)
        button(card, "Preview again").first.click()

    file = {"name": "export.csv", "mimeType": "text/csv", "buffer": EXPORT.encode()}
    card.get_by_label("File of bookings").set_input_files(file)
    button(card, "Preview the bookings").click()
    check_layout(page, "Which column is which?")
    times = {"Start": "Tag", "Start: time of day": "Von", "End": "Bis"}
    choose({"Driver": "Wer", "Vehicle": "Wagen", "Reference": "Nr", "Status": "Stand", **times})
    choose({"“unterwegs”, in 3 rows": "driven", f"“{HOSTILE}”, in 1 row": "cancelled"})
    see(page, "“604714” is like “60-4714”")
    choose({"These are": "same"})

    check_layout(page, "bookings overlap")
    link = card.get_by_role("link", name="Night driver in 60-4714")
    expect(link).to_have_attribute("href", f"#/rentals/{api.items('/assignments')[0]['id']}")
    expect(card).not_to_contain_text(re.compile("[0-9a-f]{32}"))
    button(card, "Correct the stored one").click()
    page.get_by_label("To (empty while it lasts)").fill("2026-05-04T09:00")
    button(page.get_by_role("dialog"), "Save").click()
    expect(link).to_have_count(0)
    button(card, "Leave out line 4").click()

    check_layout(page, "Left out by you")
    expect(card.locator("li")).to_contain_text(["Line 4", "Line 2", "Line 3", "Line 5"])
    button(card, "Import the bookings").click()
    see(page, "Imported")
    assert {a["reference"] for a in api.items("/assignments")} == {None, "B7", "B8"}
    page.reload()
    card.get_by_label("File of bookings").set_input_files(
        file | {"buffer": EXPORT.replace("10:00;12", "11:00;12").encode()}
    )
    button(card, "Preview the bookings").click()
    expect(figure(page, "Unchanged")).to_have_text("2")
