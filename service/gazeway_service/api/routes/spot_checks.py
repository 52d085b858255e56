"""What raised nothing, for a reviewer to look at: spot checks, and the stills of alarms."""

from datetime import datetime
from functools import partial

from fastapi import APIRouter, Response
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gazeway_models.alarms import AlarmType
from gazeway_models.errors import NotFoundError
from gazeway_service.api.access import Caller, Reviewer
from gazeway_service.api.inputs import Input, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.events import media
from gazeway_service.fleet.spot_checks import CheckKind, CheckOutcome
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import reach, timelines
from gazeway_service.store.tables import Recording, SpotCheck, Still

router = APIRouter(tags=["events"])


class Check(Schema):
    id: str
    kind: CheckKind
    recording_id: str
    vehicle_id: str | None
    alarm: AlarmType | None
    t: float | None
    """Of the near miss."""
    stills: list[str]
    """Their paths, in the order of time."""
    created_at: datetime
    outcome: CheckOutcome | None
    checked_by: str | None


class CheckResult(Input):
    outcome: CheckOutcome | None
    """`missed` if something did happen. Add that event too. Null takes the outcome back."""


class Picture(Schema):
    t: float
    path: str


@router.get("/spot-checks")
def list_spot_checks(caller: Reviewer, pager: Paged, pending: bool = True) -> Page[Check]:
    """A random sample of refuted alarms and near misses, oldest first."""
    query = _visible(caller).where(SpotCheck.outcome.is_(None) == pending)
    with caller.read() as session:
        order = SpotCheck.created_at, SpotCheck.id
        return pager.query(session, query, order, partial(_view, session))


@router.put("/spot-checks/{check_id}")
def judge_spot_check(check_id: PathId, result: CheckResult, caller: Reviewer) -> Check:
    with caller.write() as session:
        if (row := session.scalar(_visible(caller).where(SpotCheck.id == check_id))) is None:
            raise NotFoundError(f"There is no spot check with the id {check_id!r}.")
        row.outcome, row.checked_by = result.outcome, result.outcome and caller.key.name
        caller.audit(session, "judged_spot_check", row.recording_id, outcome=result.outcome)
        return _view(session, row)


@router.get("/recordings/{recording_id}/stills")
def list_stills(recording_id: PathId, caller: Reviewer, pager: Paged) -> Page[Picture]:
    """Those of an alarm, or of a spot check. No other near miss is shown."""
    with caller.read() as session:
        return pager.listed(_pictures(session, caller.find(session, Recording, recording_id)))


@router.get("/recordings/{recording_id}/stills/{t}", **media("still"))
def get_recording_still(recording_id: PathId, t: float, caller: Reviewer) -> Response:
    with caller.read() as session:
        row = caller.find(session, Recording, recording_id)
        if all(picture.t != t for picture in _pictures(session, row)):
            raise NotFoundError("No such still is kept.")
        content = session.get_one(Still, (row.id, t)).content
    caller.audit_now("viewed_still", recording_id, t=t)
    return Response(content, media_type="image/jpeg", headers={"Cache-Control": "no-store"})


def _visible(caller: Caller) -> Select[SpotCheck]:
    query = select(SpotCheck).filter_by(fleet_id=caller.fleet_id).join(Recording)
    return query.where(reach.visible(caller.key, Recording))


def _pictures(session: Session, row: Recording) -> list[Picture]:
    times = select(Still.t).filter_by(recording_id=row.id).order_by(Still.t)
    if not row.alarm:
        times = times.where(Still.t.in_(select(SpotCheck.t).filter_by(recording_id=row.id)))
    withheld = timelines.withheld_in(session, row)
    shown = (t for t in session.scalars(times) if not timelines.is_within(withheld, t))
    return [Picture(t=t, path=f"/recordings/{row.id}/stills/{t}") for t in shown]


def _view(session: Session, row: SpotCheck) -> Check:
    recording = session.get_one(Recording, row.recording_id)
    own = {
        name: getattr(row, name)
        for name in ("id", "kind", "recording_id", "t", "outcome", "checked_by")
    }
    return Check.model_validate(
        own
        | {"vehicle_id": recording.vehicle_id or None, "alarm": recording.alarm}
        | {"stills": [picture.path for picture in _pictures(session, recording)]}
        | {"created_at": wall_time(row.created_at)}
    )
