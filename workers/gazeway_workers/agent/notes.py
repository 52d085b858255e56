"""What the spool remembers of a recorder's files from one start to the next."""

from gazeway_workers.agent.spool import Spool
from gazeway_workers.message import Message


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
