"""Seeded runs of uploads, imports, corrections, changes of zone, reviews and erasures."""

import random

import pytest

from tests.support.service import MORNING, at, film

HOUR = 3600
DRIVERS, CARS = ("ann", "ben", "cy"), ("car", "van")
ZONES = "Europe/London", "Europe/Berlin"


class Fleet:
    """Each driver has each car for one hour in three, so a change of zone changes who drove."""

    def __init__(self, api, seed):
        self.api, self.draw, self.clips = api, random.Random(seed), 0
        self.drivers = list(DRIVERS)
        self.bookings = {
            f"{car}{hour}": [
                DRIVERS[(hour + number) % 3],
                car,
                at(hour * HOUR),
                at((hour + 1) * HOUR),
            ]
            for number, car in enumerate(CARS)
            for hour in range(-2, 4)
        }
        self.book(self.bookings)

    def call(self, method, path, **request):
        self.api.request(method, path, **request).raise_for_status()

    def book(self, bookings):
        rows = "".join(f"{name},{','.join(row)}\n" for name, row in bookings.items())
        self.call(
            "POST", "/assignments/import", content=f"reference,driver,vehicle,from,to\n{rows}"
        )

    def results(self):
        self.api.settle()
        period, found = {"from": at(-9 * HOUR), "to": at(9 * HOUR)}, {}
        ranked = {row["id"]: row for row in self.api.items("/drivers", **period)}
        for driver in self.drivers:
            own = self.api.distraction(driver, **period)
            assert all(own[n] == ranked[driver][n] for n in ("score", "observed_seconds"))
            events = {
                (e["id"], e["started_at"], (e["review"] or {}).get("status"), bool(e["evidence"]))
                for e in self.api.items("/events", driver_id=driver)
            }
            found[driver] = own["observed_seconds"], events, own["score"]
        return found

    # Each step returns the drivers whom it is about, or else the way to undo it.

    def upload(self):
        self.clips += 1
        hour, minute, car = self.draw.randrange(4), 2 * self.clips, self.draw.choice(CARS)
        content = film([(4, "road"), (4, "lap"), (4 + self.clips / 10, "road")], fps=5)
        name = f"2026_0504_{8 + hour:02}{minute:02}00_01I.MP4"
        about = self.draw.choice([{}, {}, {"driver_id": self.draw.choice(self.drivers)}])
        start = hour * HOUR + 60 * minute
        match self.draw.choice(("name", "given", "card")):
            case "name":
                self.api.post_file(content, name, car, **about)
            case "given":
                self.api.post_file(content, "clip.mp4", car, started_at=at(start), **about)
            case "card":
                claims = {"name": {"reading": MORNING.timestamp() + start}}
                self.api.import_file(content, name, vehicle_id=car, claims=claims, **about)
        return set()

    def review(self):
        event = self.draw.choice(self.api.items("/events") or [None])
        if event:
            status = self.draw.choice(("confirmed", "dismissed", "disputed", "coached"))
            self.call("PUT", f"/events/{event['id']}/review", json={"status": status})
        return {event and event["driver_id"]}

    def erase(self):
        if len(self.drivers) == 1:
            return set()
        self.drivers.remove(driver := self.draw.choice(self.drivers))
        self.bookings = {name: row for name, row in self.bookings.items() if row[0] != driver}
        self.call("DELETE", f"/drivers/{driver}")
        return {driver}

    def correct(self):
        if not (recordings := self.api.items("/recordings", order="received")):
            return set()
        recording = self.draw.choice(recordings)
        path, other = f"/recordings/{recording['id']}", CARS[recording["vehicle_id"] == "car"]
        moment = at(self.draw.randrange(-2, 4) * HOUR + 3000)
        name, wrong, right = self.draw.choice(
            [
                ("started_at", moment, None),
                ("vehicle_id", other, recording["vehicle_id"]),
                ("speed_kmh", 0, None),
            ]
        )
        self.call("PATCH", path, json={name: wrong})
        return lambda: self.call("PATCH", path, json={name: right})

    def rebook(self):
        name = self.draw.choice(sorted(self.bookings))
        self.book({name: ["temp", *self.bookings[name][1:]]})
        return lambda: self.book({name: self.bookings[name]})

    def rezone(self):
        path = f"/vehicles/{self.draw.choice(CARS)}"
        self.call("PUT", path, json={"time_zone": self.draw.choice(ZONES)})
        return lambda: self.call("PUT", path, json={"time_zone": None})


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.thorough) for n in (1, 2))]
)
def test_nobody_loses_through_another_and_an_undone_correction_restores_all(api, seed):
    fleet = Fleet(api, seed)
    if seed % 2:
        fleet.call("PATCH", "/options", json={"time_zone": "UTC"})
    kinds = [fleet.upload, fleet.review, fleet.correct, fleet.correct, fleet.rebook, fleet.rezone]
    later = [*kinds, *kinds, fleet.erase]
    fleet.draw.shuffle(later)
    before = fleet.results()
    for step in [*[fleet.upload] * 4, fleet.review, *later]:
        outcome = step()
        if callable(outcome):
            fleet.api.settle()
            outcome()
        after = fleet.results()
        if callable(outcome):
            assert after == before, step.__name__
        for driver in () if callable(outcome) else after.keys() - outcome:
            assert after[driver][0] >= before[driver][0], (step.__name__, driver)
            assert after[driver][1] >= before[driver][1], (step.__name__, driver)
        before = after
    assert any(events for _, events, _ in before.values())
