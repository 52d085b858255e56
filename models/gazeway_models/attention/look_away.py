"""One stretch of looking away from the road."""

from collections import defaultdict, deque
from statistics import quantiles

from gazeway_models.attention.detection import Detection, faster, spoken
from gazeway_models.attention.glances import SHORTEST
from gazeway_models.attention.spans import Span
from gazeway_models.zones.sets import Zone

# In DMD's ordinary driving, looks into a bend or a junction stay within these degrees of gaze and
# of head, and slide along the horizon by more than a stare wavers: see
# `benchmarks.accuracy fit-junctions`.
FURTHEST, FURTHEST_TURN, STARE_WAVERS = 55.0, 38.0, 3.0
STARE_SECONDS = 3.0  # over which that is judged
DOUBT = 0.5  # seconds: a first look may put each edge a quarter of a second off


class LookAway:
    """Time away from the road, and where it went."""

    def __init__(self, start: float) -> None:
        self.start = self.end = start
        self.speed: float | None = None
        self._seconds: dict[Zone, float] = defaultdict(float)
        self._out_of_sight = 0.0
        self._lately: deque[Span] = deque()

    def add(self, span: Span) -> None:
        assert span.reading.target
        self.end = span.end
        self.speed = faster(self.speed, span.speed)
        self._seconds[span.reading.target] += span.seconds
        self._out_of_sight += 0 if span.reading.seen.gaze else span.seconds
        self._lately.append(span)
        while span.end - self._lately[0].end >= STARE_SECONDS:
            self._lately.popleft()

    def as_long_glance(self, limit: float, breach: str) -> Detection:
        distracting = {z: s for z, s in self._seconds.items() if z.kind == "distracting"}
        distracted = sum(distracting.values())
        serious = distracted >= min(limit, sum(self._seconds.values()) / 2)
        seconds = {z: s for z, s in self._seconds.items() if (z in distracting) == serious}
        zone = max(seconds, key=seconds.__getitem__)
        length = self.end - self.start
        unseen = (
            f" For {self._out_of_sight:.1f} s of it the face had turned or dropped out of sight."
        )
        return Detection(
            "long_glance",
            zone.name,
            self.start,
            self.end,
            "high" if serious else "low",
            length,
            self.speed,
            f"Looked away from the road for {length:.1f} s, mostly at "
            f"{spoken(zone.name)}; {breach}.{unseen if self._out_of_sight >= SHORTEST else ''}",
            marginal=length < limit + DOUBT,
        )

    def fits_a_junction(self) -> bool:
        """Whether the gaze is following something outside, and not fixed or turned right round."""
        outside = [span for span in self._lately if span.outside and span.setting != "cruising"]
        if sum(s.seconds for s in outside) <= sum(s.seconds for s in self._lately) / 2:
            return False
        yaws = [abs(s.reading.direction.yaw) for s in self._lately if s.reading.direction]
        turns = sorted(abs(span.reading.turn) for span in self._lately)
        low, middle, high = quantiles(2 * yaws)
        near = middle < FURTHEST and turns[len(turns) // 2] < FURTHEST_TURN
        return near and high - low > STARE_WAVERS
