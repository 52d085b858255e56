"""Whether a booking's status says that it is driven, or was called off."""

import re
from collections import Counter
from collections.abc import Sequence

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import ExportTable, Meaning
from gazeway_models.files.sheet import Row
from gazeway_models.files.times import is_dated

MOST_ASKED = 50
# A word that could go either way, such as `pending`, `failed` or `refunded`, is in neither.
_CANCELLED = re.compile(
    r".*((?<!not )(?<!un)cancell?ed|no ?show).*"
    r"|(void(ed)?|declined|rejected|deleted|storniert|storno|abgesagt|abgelehnt"
    r"|annulée?|cancelad[ao]|anulad[ao]|annullat[ao]|geannuleerd)( (by|von|vom|par|por) .*)?"
)
_DRIVEN = re.compile(
    r"|ok|active|open|booked|reserved|confirmed|accepted|approved|assigned|scheduled|upcoming"
    r"|started|ongoing|running|in (progress|use)|on (rent|hire|trip)|picked up|checked (in|out)"
    r"|overdue|extended|returned|dropped off|complete(d)?|finished|ended|closed|done|delivered"
    r"|paid|invoiced|billed|driven|(not |un)cancell?ed"
    r"|aktiv|gebucht|reserviert|bestätigt|abgeschlossen|beendet"
    r"|confirmée?|terminée?|confirmad[ao]|completad[ao]|finalizad[ao]"
)
# Under a title such as `Cancelled`.
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"", "no", "n", "false", "0"}


def cancelled_lines(table: ExportTable, rows: Sequence[Row]) -> set[int]:
    """An unknown status is asked about: as driven it could blame someone who never came."""
    given = {plain(text): meaning for text, meaning in table.conventions.statuses.items()}
    cancelled, unknown = set(), Counter[str]()
    for column, usual in (("status", _of_status), ("cancelled", _of_flag)):
        for title in table.candidates(column):
            texts = {row.text(title) for row in rows}
            meanings = {text: given.get(plain(text)) or usual(text) for text in texts}
            cancelled |= {row.line for row in rows if meanings[row.text(title)] == "cancelled"}
            unknown.update(row.text(title)[:100] for row in rows if not meanings[row.text(title)])
    if unknown:
        asked = dict(unknown.most_common(MOST_ASKED))
        listed = ", ".join(f"`{text}`" for text in list(asked)[:10])
        raise InputError(
            f"In {table.kind.what}, it is not known whether a booking with the status {listed} "
            "is driven: say so for each, with `?driven=` or `?cancelled=`.",
            question="statuses",
            statuses=asked,
        )
    return cancelled


def plain(status: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", status[:100].casefold())) or status[:100]


def _of_status(text: str) -> Meaning | None:
    if _CANCELLED.fullmatch(plain(text)):
        return "cancelled"
    return "driven" if _DRIVEN.fullmatch(plain(text)) else None


def _of_flag(text: str) -> Meaning | None:
    if text.lower() in _YES or is_dated(text) or _CANCELLED.fullmatch(plain(text)):
        return "cancelled"
    return "driven" if text.lower() in _NO else None
