"""One folder, or a folder for each vehicle, and which of them have something new.

Between rounds it holds a digest of each folder's listing and no more. The rest is in its notes.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from time import monotonic, sleep

from gazeway_workers.cards.folder import LULL_SECONDS, Folder, digest
from gazeway_workers.cards.names import is_hidden, is_video
from gazeway_workers.cards.notes import Notes
from gazeway_workers.cards.places import Listing, Place

QUIET_SECONDS = 3.0  # for which a watched file must not have grown
SCAN_SHARE, LONGEST_PAUSE = 0.02, 60.0  # of its time that goes into idle scans; seconds
AT_ONCE = 100  # folders that wait out those seconds together
_SETTLED = "settled"  # the kind of note with the listing at which a folder had nothing left to do

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tray:
    """One folder. `vehicle` is its name, or empty if it is the whole inbox."""

    vehicle: str
    folder: Folder

    @property
    def kind(self) -> str:
        """Of the notes on its files."""
        return digest(self.vehicle)


@dataclass
class _Round:
    """A folder's last."""

    listing: str = ""
    changed_at: float = -math.inf
    again_at: float = math.inf  # even if nothing changes

    def is_due(self, listing: str) -> bool:
        return listing != self.listing or monotonic() >= self.again_at


class Inbox:
    def __init__(self, root: Place, by_vehicle: bool, notes: Notes, terms: str) -> None:
        """With other `terms` than at the last start, every folder has something new."""
        self.notes, self.terms, self._root, self._by_vehicle = notes, terms, root, by_vehicle
        self._rounds = {kind: _Round(listing) for kind, listing in notes.notes(_SETTLED).items()}
        self._scan_seconds, self._strays = 0.0, list[str]()

    def trays(self) -> Iterator[Tray]:
        """All of them, not yet scanned."""
        return map(self._tray, [vehicle for vehicle, _ in self._listings()])

    def due(self) -> Iterator[Tray]:
        """Those that have changed or are to be tried again, scanned. Each needs an `end`."""
        began = monotonic()
        due = [
            vehicle
            for vehicle, listing in self._listings()
            if self._rounds.setdefault(digest(vehicle), _Round()).is_due(self._digest(listing))
        ]
        self._scan_seconds = monotonic() - began
        for first in range(0, len(due), AT_ONCE):
            trays = [*filter(self._scanned, map(self._tray, due[first : first + AT_ONCE]))]
            sleep(QUIET_SECONDS)
            while trays:
                if self._scanned(tray := trays.pop(0)) and self._is_due(tray):
                    yield tray

    def end(self, tray: Tray, *, settled: bool) -> None:
        """One that is not `settled` has its next round soon."""
        listing = self._digest(tray.folder.whole())
        again_at = math.inf if settled else monotonic() + LULL_SECONDS
        self._rounds[tray.kind] = _Round(listing, tray.folder.changed_at, again_at)
        self.notes.set_note(_SETTLED, tray.kind, listing if settled else "")

    def pause(self) -> None:
        sleep(min(LONGEST_PAUSE, max(QUIET_SECONDS, self._scan_seconds / SCAN_SHARE)))

    def _tray(self, vehicle: str) -> Tray:
        place = self._root.inside(vehicle) if vehicle else self._root
        return Tray(vehicle, Folder(place, memory=partial(self.notes.remembered, digest(vehicle))))

    def _scanned(self, tray: Tray) -> bool:
        try:
            tray.folder.scan(patiently=True)
        except OSError as error:
            log.warning("Trying again shortly: %s", error)
            self.end(tray, settled=False)
            return False
        return True

    def _is_due(self, tray: Tray) -> bool:
        """Not if only a file that is still growing has changed."""
        last, listing = self._rounds[tray.kind], self._digest(tray.folder.whole())
        if listing == last.listing:
            tray.folder.changed_at = last.changed_at
        return last.is_due(listing)

    def _digest(self, listing: Listing) -> str:
        return digest((self.terms, sorted(listing.items())))

    def _listings(self) -> Iterator[tuple[str, Listing]]:
        if not self._by_vehicle:
            yield "", self._root.listing()
            return
        kinds, strays = set(), list[str]()
        for name, listing in self._root.subfolders():
            if not name:
                strays += [path for path in listing if is_video(PurePosixPath(path))][:1]
            elif not is_hidden(name):
                kinds.add(digest(name))
                yield name, listing
        if strays and not self._strays:
            log.warning("Files in no vehicle's folder are left out, such as %s.", strays[0])
        self._strays = strays
        for gone in self._rounds.keys() - kinds if kinds else ():  # or a share may just be away
            self.notes.keep_notes(gone, lambda _: False)
            self.notes.drop_notes(_SETTLED, [gone])
            del self._rounds[gone]
