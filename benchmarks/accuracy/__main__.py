"""Measures every figure in accuracy.md. DATA is a folder laid out as that page describes."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.accuracy import events, papers, pictures, tables
from benchmarks.accuracy.clips import ClipCache
from benchmarks.fit import closures, driving, vision

PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (
        events.events,
        events.remakes,
        pictures.stills,
        pictures.gaze,
        pictures.drivface,
        tables.zones,
        tables.driving,
        tables.short_clips,
        papers.papers,
        closures.fit_closures,
        vision.fit_lids,
        vision.fit_error,
        vision.fit_mounts,
        driving.fit_rests,
        driving.fit_junctions,
        driving.fit_sequence,
    )
}

parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
parser.add_argument("data", type=Path, metavar="DATA")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
parser.add_argument("--cache", metavar="FOLDER", help="keeps remakes and observations for reuse")
asked = parser.parse_args()
if unknown := set(asked.parts) - PARTS.keys():
    parser.error(f"there is no part {', '.join(sorted(unknown))}")
with tempfile.TemporaryDirectory() as scratch:
    cache = ClipCache(asked.cache or scratch)
    for name in asked.parts or PARTS:
        print(f"\n## {name}: {PARTS[name].__doc__}\n", flush=True)
        PARTS[name](asked.data, cache)
