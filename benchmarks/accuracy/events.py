"""What a fleet asks: of each kind of event, how many were found, and how many were false."""

from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy import print_table
from benchmarks.accuracy.clips import REMAKES, Clip, labelled_clips


@dataclass(frozen=True)
class Result:
    """Tentative events count like any other."""

    clip: Clip
    raised: frozenset[str]
    seen: float  # the share of its frames in which the driver has a zone

    @property
    def missed(self):
        return self.clip.required - self.raised

    @property
    def false(self):
        return self.raised - self.clip.allowed


def results_of(clips, cache, remake=None):
    results = []
    for clip in clips:
        analysis = cache.analysis(clip, remake)
        raised = {event.type for event in analysis.events} | {"yawn" for _ in analysis.yawns}
        frames = [e.verdict for e in analysis.decisions if e.verdict.reason != "no_frames"]
        seen = np.mean([verdict.zone != "unknown" for verdict in frames])
        results.append(Result(clip, frozenset(raised), float(seen)))
    return results


def kinds_in(results):
    return sorted({kind for result in results for kind in result.clip.allowed | result.raised})


def events(data, cache):
    """Clips in which each kind was found, and in which it was false."""
    results, rows = results_of(labelled_clips(data), cache), []
    for kind in kinds_in(results):
        required = [r for r in results if kind in r.clip.required]
        forbidden = [r for r in results if kind not in r.clip.allowed]
        unsure = [r for r in results if kind in r.clip.allowed - r.clip.required]
        shares = (_share(kind, some) for some in (required, forbidden, unsure))
        rows.append([kind, *shares, len({r.clip.group for r in required})])
    print_table(["Kind", "Found", "False", "Raised where unsure", "Lorries or sources"], rows)
    _print_faults(results)


def remakes(data, cache):
    """The same for the clips made again in other ways: found, and false."""
    clips = labelled_clips(data)
    each = {remake: results_of(clips, cache, remake) for remake in REMAKES}
    kinds, rows = kinds_in([r for results in each.values() for r in results]), []
    for remake, results in each.items():
        cells = [
            f"{_share(kind, [r for r in results if kind in r.clip.required])}, "
            f"{sum(kind in r.false for r in results)}"
            for kind in kinds
        ]
        same = np.mean([_same_zone(clip, cache, remake) for clip in clips])
        rows.append([remake, *cells, len(_unseen(results)), f"{same:.1%}"])
    print_table(["Remake", *kinds, "Driver unseen", "Same zone"], rows)
    for remake, results in each.items():
        _print_faults(results, f"{remake}: ")


def _same_zone(clip, cache, remake):
    """The share of the time, where the remake has frames."""
    first, again = cache.analysis(clip), cache.analysis(clip, remake)
    shown = [entry for entry in again.decisions if entry.verdict.reason != "no_frames"]
    zones = (first.decisions.at((entry.start + entry.end) / 2) for entry in shown)
    same = [bool(a) and a.verdict.zone == b.verdict.zone for a, b in zip(zones, shown, strict=True)]
    return np.average(same, weights=[entry.seconds for entry in shown])


def _share(kind, results):
    return f"{sum(kind in result.raised for result in results)} of {len(results)}"


def _unseen(results):
    return [r for r in results if r.seen < 0.5 and "driver_not_visible" not in r.clip.allowed]


def _print_faults(results, title=""):
    for kind in kinds_in(results):
        for fault in ("missed", "false"):
            if names := [r.clip.path.stem for r in results if kind in getattr(r, fault)]:
                print(f"{title}{kind} {fault} in", *names)
    if unseen := _unseen(results):
        print(f"{title}driver seen in under half of", *(r.clip.path.stem for r in unseen))
