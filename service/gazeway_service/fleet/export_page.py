"""The page that a driver's export opens with. It needs no server, script or other host."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from html import escape
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.fleet.coaching import Coaching
from gazeway_service.schemas import wall_time
from gazeway_service.store import fleets, standings, views
from gazeway_service.store.fleets import Options
from gazeway_service.store.minutes import Subject, tallies_in
from gazeway_service.store.tables import FOREVER, Driver, StoredTally

Judged = tuple[views.Event, Sequence[views.PastReview]]

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #ccc }
article { border-top: 1px solid #ccc; break-inside: avoid }
img { max-width: min(100%, 20rem) }
p, td { overflow-wrap: break-word }
q { white-space: pre-wrap }
</style>"""
_ABOUT = """<p>A camera in the vehicle estimated where you looked while you drove. This is all that
is stored about you. It is an estimate, and can be wrong: you can ask your fleet to look at any
event again, to note your own statement with it, or to erase your records.</p>"""
_SCORES = """<p>A score runs from 0, attentive, to 100, distracted. It rises with the share of
your driving in which you were distracted, such as with your eyes off the road or shut.
 The less you drove, the wider its likely
range.</p>"""
_FILES = {
    "driver.json": "Your name, your latest score, coaching, and when you had which vehicle",
    "events/": "Each event with its reviews and pictures",
    "recordings/": "Where your head and eyes pointed, moment by moment, and any pictures or video",
    "profiles/": "What was learned of how you sit, to tell the road from the mirrors",
}


def page(
    session: Session,
    driver: Driver,
    assignments: Sequence[Mapping[str, Any]],
    events: Sequence[Judged],
    files: Mapping[str, Sequence[str]],
    talks: Sequence[Coaching],
) -> str:
    """`files` are the paths of each event's evidence."""
    options = fleets.options_of(session, driver.fleet_id)
    zone, title = options.zone, f"Driving records of {driver.name or driver.id}"
    made = f"Your id is {driver.id}. Made on {_when(wall_time(time.time()), zone)}."
    listed = [(e, past) for e, past in reversed(events) if e.counted and not e.withdrawn]
    turns = [
        (a["vehicle_id"], _when(a["from"], zone), _when(a["to"], zone), a["reference"] or "")
        for a in reversed(assignments)
    ]
    weeks = _weeks(session, Subject(driver.fleet_id, driver.id), zone)
    return "\n".join(
        (
            _HEAD,
            _tag("title", title) + _tag("h1", title),
            _tag("p", f"{made} Times are in the zone {options.time_zone}.") + _ABOUT,
            _tag("h2", "Your scores") + _SCORES,
            _table(("Week from", "Seen driving", "Score", "Likely range", "Events"), weeks),
            _tag("h2", f"Your events ({len(listed)})"),
            *(_event(event, past, files[event.id], zone) for event, past in listed),
            _tag("h2", "Coaching"),
            _table(("When", "By", "Note"), [(_when(t.at, zone), t.by, t.note) for t in talks]),
            _tag("h2", "Your shifts and rentals"),
            _table(("Vehicle", "From", "To", "Reference"), turns),
            _tag("h2", "How long it is kept"),
            _table(("What", "Kept for"), _periods(options)),
            _tag("h2", "The other files here"),
            _table(("File", "Holds"), [*_FILES.items()]),
        )
    )


def _weeks(session: Session, subject: Subject, zone: ZoneInfo) -> list[tuple[object, ...]]:
    """Those with any driving, newest first."""
    rows: list[tuple[object, ...]] = []
    end, newest = FOREVER, StoredTally.start.desc()
    while last := session.scalar(
        select(StoredTally.end).where(tallies_in(subject, 0, end)).order_by(newest).limit(1)
    ):
        day = datetime.fromtimestamp(min(last, end) - 0.001, zone)
        monday = day.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(day.weekday())
        totals, end = standings.total(session, subject, monday.timestamp(), end), monday.timestamp()
        score, seen = totals.score, f"{totals.tally.observed / 60:,.1f} min"
        likely = "{} to {}".format(*score.interval) if score.interval else ""
        value = "None" if score.value is None else score.value
        value = f"{value} (the car may have stood)" if totals.tally.unknown_motion else value
        rows.append((f"{monday:%Y-%m-%d}", seen, value, likely, totals.events.total()))
    return rows


def _event(
    event: views.Event, history: Iterable[views.PastReview], files: Sequence[str], zone: ZoneInfo
) -> str:
    vehicle = f" Vehicle: {event.vehicle_id}." if event.vehicle_id else ""
    parts = [
        _tag("h3", f"{event.type.replace('_', ' ').capitalize()}, {_when(event.started_at, zone)}"),
        _tag("p", f"{event.explanation} Severity: {event.severity}.{vehicle}"),
    ]
    if event.tentative or (event.review and event.review.status == "dismissed"):
        why = "It is not certain" if event.tentative else "It was dismissed"
        parts.append(_tag("p", f"{why}, and does not count in your score."))
    for path in map(escape, files):
        still = f'<img src="{path}" alt="The driver\'s seat during the event" loading="lazy">'
        parts.append(still if path.endswith(".jpg") else f'<p><a href="{path}">The video</a></p>')
    for review in history:
        said = f"{_when(review.at, zone)}: {review.status} by {review.by}"
        said = escape(f"{said}, and later undone." if review.undone_at else f"{said}.")
        for label, words in (("Answer", review.answer), ("Your statement", review.statement)):
            said += f" {label}: {_tag('q', words)}" if words else ""
        parts.append(f"<p>{said}</p>")
    return f"<article>{''.join(parts)}</article>"


def _periods(options: Options) -> list[tuple[str, str]]:
    def days(count: float | None, otherwise: str = "") -> str:
        return f"{count:g} days" if count else otherwise

    return [
        ("Video", days(options.video_days, "Until it is analysed")),
        ("Pictures of events", f"{days(options.evidence_days)}, and while you dispute the event"),
        ("Where your head and eyes pointed", days(options.observation_days)),
        ("Coaching notes", "Until your fleet deletes them"),
        ("Events and scores", days(options.event_days, "Until your fleet deletes them")),
    ]


def _when(moment: datetime | None, zone: ZoneInfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}" if moment else "Not ended"


def _table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    head = "".join(_tag("th", title) for title in titles)
    body = "".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>" if rows else _tag("p", "None.")


def _tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>"
