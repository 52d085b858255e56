"""Answers the planner for a browser, which can read no video and sends pieces of one instead.

They come as a line of JSON, which is `Pieces`, and then the bytes of its `ranges` in turn.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal

from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from gazeway_models.errors import InputError, describe
from gazeway_models.vision.observer import Vision
from gazeway_workers.cards.facts import MAX_LOG_BYTES, Facts, FileReader, Question
from gazeway_workers.message import Message
from gazeway_workers.video import outline
from gazeway_workers.video.outline import Range

MAX_LINE = 8 * 2**20  # bytes: a shared log has a question for each clip on its card
TAIL = 2**19  # bytes that hold the index of a few minutes, where it follows the pictures
ANSWERS = TypeAdapter(list[tuple[Question, Facts]])


class ReadTask(Message):
    """Answer the questions that come with the pieces of a file."""

    kind: Literal["read"] = "read"
    pieces: str  # their blob
    max_bytes: int  # of the file
    positions: bool  # whether they may leave the worker


class Pieces(Message):
    """Parts of one file on a card, and what is asked of it."""

    questions: list[Question] = Field(min_length=1)
    size: NonNegativeInt
    ranges: list[tuple[NonNegativeInt, NonNegativeInt]] = Field(max_length=2 * outline.MAX_RANGES)
    """Of bytes, each from its first up to its end."""


class FileReading(Message):
    """One of the two."""

    facts: str | None = None
    """To be passed on to `POST /cards/plan` as it is."""
    wanted: Pieces | None = None
    """To be sent in place of the last."""


def first_pieces(questions: list[Question], size: int) -> Pieces:
    """A guess at what they need. Time and GPS need none of an MP4's pictures."""
    abouts, ranges = {question.about for question in questions}, [(0, size)]
    if abouts == {"telemetry"}:
        ranges = outline.joined([(0, min(size, outline.HEAD)), (max(0, size - TAIL), size)])
    too_large = abouts == {"log"} and size > MAX_LOG_BYTES  # so it will not be read
    return Pieces(questions=questions, size=size, ranges=[] if too_large else ranges)


def read_pieces(
    task: ReadTask, blob: BinaryIO, vision: Vision, alive: Callable[[], None]
) -> FileReading:
    pieces = _header(blob, task.max_bytes)

    def contents() -> Iterator[tuple[int, bytes]]:
        for start, end in outline.blocks_of(pieces.ranges):
            if len(content := blob.read(end - start)) < end - start:
                raise InputError("The body is shorter than its `ranges`.")
            yield start, content
            alive()

    with outline.with_holes(pieces.size, contents()) as path:
        if pieces.questions[0].about == "telemetry" and (more := _more(path, pieces.ranges)):
            return FileReading(wanted=pieces.model_copy(update={"ranges": more}))
        reader = FileReader(path, lambda: vision, alive)
        answers = [(question, reader.answer(question)) for question in pieces.questions]
    if not task.positions:
        answers = [(question, facts.without_positions()) for question, facts in answers]
    return FileReading(facts=ANSWERS.dump_json(answers, exclude_defaults=True).decode())


def _header(blob: BinaryIO, max_bytes: int) -> Pieces:
    try:
        pieces = Pieces.model_validate_json(blob.readline(MAX_LINE))
    except ValidationError as error:
        raise InputError(f"In the body's first line, {describe(error.errors())}") from error
    if pieces.size > max_bytes:
        raise InputError(f"An upload can be {max_bytes:,} bytes at most.")
    if not all(start <= end <= pieces.size for start, end in pieces.ranges):
        raise InputError("Each of `ranges` must lie within the file.")
    if len(pieces.questions) > 1 and {each.about for each in pieces.questions} != {"log"}:
        raise InputError("A video is asked one question at a time.")
    return pieces


def _more(path: Path, held: list[Range]) -> list[Range] | None:
    """All that must be sent next, unless what is held is enough."""
    with path.open("rb") as file, suppress(InputError):  # the answer then says why it is no video
        if not outline.holds(held, wanted := outline.around_pictures(file, held)):
            return outline.joined([*held, *wanted])
        if not outline.holds(held, more := outline.outline(file)):
            return outline.joined([*wanted, *more])
    return None
