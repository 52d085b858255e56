"""Labels files: where the driver looked or what they did, and when."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby, pairwise

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import read_rows
from gazeway_models.files.tables import Table
from gazeway_models.zones.sets import EYES_CLOSED, UNKNOWN, ZoneSet, zone_name

YAWN = "yawn"
# They stand in the `zone` column, and may overlap anything.
BEHAVIOURS = "phone_in_hand", "smoking", "no_seat_belt", YAWN
_ALIASES = {
    "from": "start",
    "start_time": "start",
    "to": "end",
    "stop": "end",
    "end_time": "end",
    "label": "zone",
}


@dataclass(frozen=True)
class Label:
    zone: str
    start: float
    end: float

    def overlaps(self, other: "Label") -> bool:
        return self.start < other.end and other.start < self.end


def read_labels(
    content: bytes, zones: ZoneSet, what: str = "the labels", behaviours: bool = False
) -> list[Label]:
    """Behaviours are left out unless they are asked for."""
    labels = []
    for row in read_rows(content, what, ("zone", "start", "end"), _ALIASES):
        label = Label(zone_name(row.text("zone")), row.seconds("start"), row.seconds("end"))
        if label.zone not in BEHAVIOURS and (problem := _unknown(label.zone, zones)):
            raise row.error(problem)
        if not 0 <= label.start < label.end:
            raise row.error("`end` must come after `start`, and neither can be negative")
        labels.append((label, row))
    if not labels:
        raise InputError(f"There are no rows under the header of {what}.")
    labels.sort(key=lambda item: item[0].start)
    looks = [item for item in labels if item[0].zone not in BEHAVIOURS]
    if not (looks or behaviours):
        raise InputError(f"No row of {what} names a zone.")
    for (first, _), (second, row) in pairwise(looks):
        if second.start < first.end and second.zone != first.zone:
            raise row.error(f"`{second.zone}` starts before `{first.zone}` has ended")
    return [label for label, _ in (labels if behaviours else looks)]


def labels_of_table(table: Table, zones: ZoneSet, what: str = "the table") -> list[Label]:
    times = [seen.t for seen in table.observations]
    rows = zip(times, [*times[1:], table.duration], strict=True)
    labels = []
    for zone, group in groupby(rows, lambda row: zone_name(table.zones.get(row[0], ""))):
        run = list(group)
        if zone not in ("", UNKNOWN, EYES_CLOSED):
            if problem := _unknown(zone, zones):
                raise InputError(f"At {run[0][0]:g} s in {what}: {problem}.")
            labels.append(Label(zone, run[0][0], run[-1][1]))
    if not labels:
        raise InputError(f"There is no `zone` column in {what}, so a labels file is needed.")
    return labels


def label_at(labels: Sequence[Label], t: float) -> Label | None:
    index = bisect_right(labels, t, key=lambda label: label.start) - 1
    return labels[index] if index >= 0 and t < labels[index].end else None


def _unknown(name: str, zones: ZoneSet) -> str | None:
    known = list(zones.for_rules())
    if name in known:
        return None
    if close := get_close_matches(name, known, 1):
        return f"there is no zone {name[:40]!r} (did you mean `{close[0]}`?)"
    return f"there is no zone {name[:40]!r} (the zones are {', '.join(known)})"
