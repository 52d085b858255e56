"""The card planner, for a sender that cannot run it, such as a browser."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, tzinfo
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field, StringConstraints
from starlette.concurrency import run_in_threadpool

from gazeway_models.dating import TimeZoneName
from gazeway_models.errors import InputError
from gazeway_service.api import waits
from gazeway_service.api.access import Publisher
from gazeway_service.api.inputs import Id, Input, TimeZone, zone_named
from gazeway_service.api.routes.imports import get_import_settings
from gazeway_service.ingest import readings
from gazeway_service.schemas import Schema
from gazeway_service.store import fleets
from gazeway_workers.cards import pieces
from gazeway_workers.cards.details import FileDetails
from gazeway_workers.cards.facts import Facts, Question
from gazeway_workers.cards.pieces import FileReading, Pieces, ReadTask
from gazeway_workers.cards.plan import CardOptions, Fate, plan

router = APIRouter(tags=["recordings"])
MAX_FILES = 30_000  # a card of 512 GB, with three cameras and their side files
MAX_READINGS = 16  # of a fleet at once; a page makes four
READ_SECONDS = 120.0  # that one waits for a worker
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

CardPath = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^/\x00][^\x00]*$")]


class CardListing(Input):
    files: dict[CardPath, Annotated[int, Field(ge=0)]] = Field(max_length=MAX_FILES)
    """Each one's size, by its path from the card's top with forward slashes."""
    facts: list[str] = Field(default=[], max_length=2 * MAX_FILES)
    """All that `POST /cards/readings` has answered for this card."""
    only: list[CardPath] = Field(default=[], max_length=MAX_FILES)
    """Plan just these, as the cabin's drives, whatever their names say."""
    vehicle_id: Id | None = None
    time_zone: TimeZoneName | None = None
    """Of the camera's clock. By default it is the vehicle's or the fleet's."""
    local_zone: TimeZone | None = None
    """The sender's own, which is the guess while none of those is known."""


class PlannedFile(Schema):
    path: str
    fate: Fate
    reason: str
    details: FileDetails | None
    """For `PUT /imports/{sha256}`, with `size` and whose it is added."""


class CardPlan(Schema):
    wanted: list[Pieces]
    """While there are any: post each to `/cards/readings`, and ask again with the facts."""
    videos: list[PlannedFile]
    """Once nothing is wanted."""


@router.post("/cards/plan")
def plan_card(card: CardListing, caller: Publisher) -> CardPlan:
    """What `gazeway upload` would do with each video on a card. It stores nothing."""
    settings = get_import_settings(caller, card.vehicle_id)
    local: tzinfo = UTC
    with suppress(InputError):  # a browser may know a zone that we do not
        local = zone_named(card.local_zone or "UTC", "local_zone")
    options = CardOptions(
        only=card.only,
        stated_zone=card.time_zone,
        vehicle_zone=settings.time_zone,
        local_zone=local,
    )
    unread = defaultdict[str, dict[Question, None]](dict)

    def ask(question: Question) -> Facts | None:
        if question.path not in card.files:
            raise InputError(f"The path {question.path!r} must be written in its shortest form.")
        if question not in known:
            unread[question.path][question] = None
        return known.get(question)

    try:
        known = dict(pair for facts in card.facts for pair in pieces.ANSWERS.validate_json(facts))
        videos = [
            PlannedFile(
                path=each.path,
                fate=each.fate,
                reason=each.reason,
                details=each.clip and FileDetails.of(each.clip, positions=settings.positions),
            )
            for each in plan(card.files.keys(), ask, options)
        ]
    except (ValueError, OverflowError) as error:
        raise InputError("`facts` must be as `POST /cards/readings` gave them.") from error
    wanted = [pieces.first_pieces([*asked], card.files[path]) for path, asked in unread.items()]
    return CardPlan(wanted=wanted, videos=[] if wanted else videos)


@router.post("/cards/readings", openapi_extra={"requestBody": {"content": _BYTES}})
async def read_card_file(request: Request, caller: Publisher) -> FileReading:
    """Have a worker read a file's time and GPS, or look for a driver in it. Nothing is kept.

    The body is one of a plan's `wanted` as a line of JSON, and then the bytes of its `ranges`.
    """
    gateway, job_id = caller.gateway, None
    limit, usual = gateway.settings.max_upload_bytes, gateway.estimator("onnx")
    if not (estimator := min(gateway.running, key=lambda name: name != usual, default=None)):
        raise HTTPException(503, "No worker is running to read the card.", {"Retry-After": "10"})

    def reserve() -> str:
        with gateway.database.write(None, quietly=True) as session:
            if readings.under_way(session, caller.fleet_id) >= MAX_READINGS:
                detail = f"{MAX_READINGS} of the fleet's files are being read, so send this later."
                raise HTTPException(429, detail, {"Retry-After": "1"})
            return readings.reserve(session, caller.fleet_id)

    async def body() -> AsyncIterator[bytes]:
        received = 0
        async for piece in request.stream():
            if (received := received + len(piece)) > limit + pieces.MAX_LINE:
                raise HTTPException(413, f"An upload can be {limit:,} bytes at most.")
            yield piece

    def ask() -> str:
        with caller.write() as session:
            positions = fleets.options_of(session, caller.fleet_id).positions
            task = ReadTask(pieces=blob, max_bytes=limit, positions=positions)
            return readings.ask(session, caller.fleet_id, estimator, task)

    def answer(job_id: str) -> FileReading:
        with caller.read() as session:
            return readings.answer_of(session, job_id)

    def end() -> None:
        with caller.write() as session:
            readings.end(session, blob, job_id)

    blob = await run_in_threadpool(reserve)
    try:
        await gateway.blobs.put(blob, body())
        job_id = asked = await run_in_threadpool(ask)
        if not await waits.until(caller, lambda s: readings.is_answered(s, asked), READ_SECONDS):
            raise HTTPException(503, "No worker read the file in time.", {"Retry-After": "10"})
        return await run_in_threadpool(answer, asked)
    finally:
        await run_in_threadpool(end)
