"""Filling a fleet, and finding things on its pages."""

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import clips
from tests.support.released import bearer
from tests.support.service import at
from tests.support.timelines import as_table, observe

HOSTILE = '<img src=x onerror="alert(1)">'
GLANCE = [(12, "road"), (4, "lap")]
PHONE = {"width": 390, "height": 664}  # what an iPhone's browser leaves of its screen
SERIOUS = """async (only) => (await axe.run({ resultTypes: ["violations"], ...only })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


class Fleet(httpx.Client):
    def drive(self, script, driver="d1", start=0, vehicle="car", **more):
        """`start` is in seconds from 08:00 UTC on 4 May 2026."""
        query = {"started_at": at(start), "wait": 60, **more, "driver_id": driver}
        path, table = f"/vehicles/{vehicle}/observations", as_table(observe([*script, (8, "road")]))
        query = {name: value for name, value in query.items() if value is not None}
        return self.post(path, content=table, params=query).raise_for_status().json()

    def clip(self, name, folder, vehicle="car", seconds=0.5, **form):
        """A dark video, dated by its name if at all."""
        video = clips.write(folder / name, [(seconds, clips.cabin() * 0)]).read_bytes()
        path = f"/vehicles/{vehicle}/recordings?wait=60"
        return self.post(path, files={"video": (name, video)}, data=form).raise_for_status().json()

    def link(self, driver="d1"):
        return self.post(f"/drivers/{driver}/links").raise_for_status().json()

    def dispute(self, event, statement="A wasp"):
        path, token = f"/own/events/{event['id']}/dispute", self.link(event["driver_id"])["token"]
        self.post(path, json={"statement": statement}, headers=bearer(token)).raise_for_status()

    def items(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()["items"]


def see(page, text):
    expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name)


def menu(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def panel(page, title):
    return page.locator("section").filter(has=page.get_by_role("heading", name=title, exact=True))


def figure(page, name):
    return page.locator(f"dt:text-is('{name}') + dd")


def check_layout(page, text):
    """Once `text` shows: nothing serious from axe, light or dark, and it fits a phone."""
    see(page, text)
    expect(page.locator(".loading:visible")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    assert page.evaluate(SERIOUS, {}) == []
    theme = "document.documentElement.dataset.theme = '{}'"
    page.evaluate(theme.format("dark"))
    assert page.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]}) == []
    page.evaluate(theme.format("light"))
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.set_viewport_size({"width": 1280, "height": 720})
