"""All that is stored of one driver, as a zip. Of a shared recording it has their stints alone."""

import json
import shutil
from dataclasses import fields
from zipfile import ZipFile

from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.fleet import coaching, export_page, ranking, reviews
from gazeway_service.fleet.terms import Terms
from gazeway_service.store import events, looks, observations, standings, strips, timelines, views
from gazeway_service.store.minutes import Subject
from gazeway_service.store.tables import (
    Assignment,
    Driver,
    Evidence,
    Recording,
    Still,
    StoredEvent,
    StoredProfile,
)
from gazeway_workers.blobs import Blobs

SUFFIXES = {"still": "jpg", "clip": "mp4"}


def write_driver(archive: ZipFile, session: Session, blobs: Blobs, driver: Driver) -> None:
    """It opens with `index.html`, which a person can read. The rest is for programs."""
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    turns = select(Assignment).filter_by(**theirs).order_by(Assignment.start)
    assignments = [Terms.of(row).shown() for row in session.scalars(turns)]
    rows = session.scalars(select(StoredEvent).filter_by(**theirs).order_by(StoredEvent.at)).all()
    pictures = {row.id: _pictures(session, row) for row in rows}
    shown = [reviews.as_shown_to_driver(session, row) for row in rows]
    files = {name: [*found] for name, found in pictures.items()}
    talks = coaching.of_driver(session, driver)
    page = export_page.page(session, driver, assignments, shown, files, talks)
    archive.writestr("index.html", page)
    about = {"id": driver.id, "name": driver.name, **_last_week(session, driver)}
    archive.writestr(
        "driver.json", to_json(about | {"assignments": assignments, "coachings": talks})
    )
    for profile in session.scalars(select(StoredProfile).filter_by(**theirs)):
        archive.writestr(f"profiles/{profile.id}.json", profile.whole().model_dump_json())
    for event, history in shown:
        archive.writestr(f"events/{event.id}.json", to_json(dict(event) | {"reviews": history}))
        for path, item in pictures[event.id].items():
            archive.writestr(path, item.content)
            session.expire(item, ["content"])
    for event_row in rows:
        if strip := strips.shown(session, event_row):
            archive.writestr(f"strips/{event_row.id}.json", strip.model_dump_json())
    named = select(Recording).filter_by(fleet_id=driver.fleet_id, named_driver=driver.id)
    driven = select(Recording).where(timelines.driven_by(driver.fleet_id, [driver.id]))
    for row in {*session.scalars(named), *session.scalars(driven)}:  # calibrations are only named
        _write_recording(archive, session, blobs, row, driver.id)


def _pictures(session: Session, row: StoredEvent) -> dict[str, Evidence]:
    return {
        f"events/{row.id}.{SUFFIXES[item.kind]}": item
        for item in events.pictures_of(session, row)
        if events.shows_only(session, item, row.driver_id)
    }


def _last_week(session: Session, driver: Driver) -> dict[str, object]:
    if (end := standings.last_seen(session, Subject(driver.fleet_id, driver.id))) is None:
        return {}
    period = end - standings.WEEK, end
    lines = ranking.lines(session, driver.fleet_id, [driver.id], period)
    standing = ranking.standings(session, driver.fleet_id, lines, period)[driver.id]
    return dict(standing) | {"last_seen": end}


def _write_recording(
    archive: ZipFile, session: Session, blobs: Blobs, row: Recording, driver_id: str
) -> None:
    view, folder = views.Recording.of(session, row), f"recordings/{row.id}"
    periods = [
        (s.start, s.end) for s in timelines.stints_of(session, row) if s.driver_id == driver_id
    ]
    whole = view.driver_id == driver_id

    def is_theirs(t: float) -> bool:
        return whole or any(start <= t < end for start, end in periods)

    summary = view.model_dump(
        mode="json", include=None if whole else {"id", "vehicle_id", "started_at"}
    )
    glances = [
        glance for glance in observations.unpack(row.results.glances) if is_theirs(glance[1])
    ]
    yawns = [yawn for yawn in observations.unpack(row.results.yawns) if is_theirs(yawn[0])]
    summary |= {"stints": periods, "glances": glances, "yawns": yawns}
    if whole:
        summary |= {
            "speeds": row.speeds,
            "gps": row.gps,
            "survey": row.upload and row.upload.survey,
        }
        summary |= {"tally": row.results.tally, "gaze_map": row.results.gaze_map}
    archive.writestr(f"{folder}/recording.json", json.dumps(summary))
    with archive.open(f"{folder}/observations.jsonl", "w", force_zip64=True) as lines:
        for seen in filter(lambda seen: is_theirs(seen.t), observations.load(session, row.id)):
            values = {field.name: getattr(seen, field.name) for field in fields(seen)}
            lines.write(json.dumps(values, default=lambda array: array.tolist()).encode() + b"\n")
    kept = select(Still.t, Still.content).filter_by(recording_id=row.id)
    for t, still in session.execute(kept.execution_options(yield_per=observations.PAGE)):
        if is_theirs(t):
            archive.writestr(f"{folder}/stills/{t:.3f}.jpg", still)
    for look in looks.of_recording(session, row):
        if is_theirs(look.t):
            archive.writestr(
                f"{folder}/looks/{look.t:.3f}.json", looks.judged(look).model_dump_json()
            )
    if whole and row.video and view.video_kept:
        target = archive.open(f"{folder}/video", "w", force_zip64=True)
        with target, blobs.open(row.video) as video:
            shutil.copyfileobj(video, target)
