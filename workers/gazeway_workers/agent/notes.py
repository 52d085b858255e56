"""What the spool remembers of a recorder's files from one start to the next."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from gazeway_workers.agent.spool import Spool
from gazeway_workers.cards.facts import Facts
from gazeway_workers.message import Message

MAX_TRIES = 5  # in a row with no progress, so that a clip which kills the decoder is passed over
PASSED_OVER = f"It is passed over after {MAX_TRIES} tries."
_FACTS = TypeAdapter(Facts)


class ClipNote(Message):
    """How far a clip is."""

    batches: int = 0  # that are sealed
    tries: int = 0
    done: bool = False
    said: str = ""  # a digest of what the server was told of it


def clip_notes(spool: Spool) -> dict[str, ClipNote]:
    return {name: ClipNote.model_validate_json(note) for name, note in spool.notes("clip").items()}


def change_note(spool: Spool, name: str, **changes: object) -> None:
    note = ClipNote.model_validate_json(spool.note("clip", name) or "{}").model_copy(update=changes)
    spool.set_note("clip", name, note.model_dump_json(exclude_defaults=True))


def remembered(spool: Spool, key: str, read: Callable[[], Facts]) -> Facts:
    """Or every ignition would read the whole card. Until it has them, the note counts the tries."""
    note = spool.note("facts", key) or "0"
    with suppress(ValidationError):
        return _FACTS.validate_json(note)
    if (tries := int(note) if note.isdecimal() else 0) >= MAX_TRIES:
        return Facts(error=PASSED_OVER)
    spool.set_note("facts", key, str(tries + 1))
    note = "0"
    try:
        facts = read().without_positions()
        if not (facts.telemetry and facts.telemetry.warnings):  # ExifTool may yet be installed
            note = _FACTS.dump_json(facts, exclude_defaults=True).decode()
        return facts
    finally:
        spool.set_note("facts", key, note)
