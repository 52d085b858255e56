"""python -m benchmarks.fit DATA [lids error mounts rests junctions sequence]"""

import sys
from pathlib import Path

from benchmarks.fit.driving import junctions, rests, sequence
from benchmarks.fit.vision import error, lids, mounts

PARTS = {part.__name__: part for part in (lids, error, mounts, rests, junctions, sequence)}

for name in sys.argv[2:] or PARTS:
    print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
    PARTS[name](Path(sys.argv[1]))
