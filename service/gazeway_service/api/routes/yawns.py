"""A recording's yawns."""

from fastapi import APIRouter

from gazeway_service.api.access import Reader
from gazeway_service.api.inputs import PathId
from gazeway_service.api.paging import FinelyPaged, Page, cursor_at
from gazeway_service.schemas import Yawn
from gazeway_service.store import observations
from gazeway_service.store.tables import Recording

router = APIRouter(tags=["recordings"])


@router.get("/recordings/{recording_id}/yawns")
def list_yawns(recording_id: PathId, caller: Reader, pager: FinelyPaged) -> Page[Yawn]:
    """They accuse nobody. Several within minutes are `drowsiness`."""
    with caller.read() as session:
        rows = observations.unpack(caller.find(session, Recording, recording_id).results.yawns)
    return pager.page(
        (row for row in rows if not pager.after or row[0] > pager.after[0]),
        lambda row: cursor_at(row[0]),
        lambda row: Yawn(start=row[0], end=row[1]),
    )
