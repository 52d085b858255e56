"""The order in which clips, assignments, speeds and reviews arrive changes nothing."""

from itertools import count, pairwise

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.service import at, scripted_service
from tests.support.timelines import ordinary

ROUND = [*ordinary(25), (5, "road"), (9, "lap"), (6, "road"), (2, "shut"), (3, "road")]
SCRIPT, LENGTH = ROUND * 5, 250
HOW = {"fps": 3, "camera": (-12, 5)}
JUDGED = 80, 89  # the second round's look at the lap
seconds = st.integers(5, LENGTH - 5)


def run(service, name, steps, order):
    """In a fleet of its own. A step that cannot be taken yet goes to the back."""
    service.headers.update(service.key_of(name, "admin"))
    clips, waiting, reviewed = {}, [steps[index] for index in order], False
    while waiting:
        kind, start, end, value = step = waiting.pop(0)
        if kind == "clip":
            clips[start] = service.upload(SCRIPT, None, start, (start, end), HOW)["id"]
        elif kind == "assignment":
            service.assign(value, start, end)
        elif kind == "speed" and start in clips:
            service.patch(f"/recordings/{clips[start]}?wait=60", json={"speed_kmh": value})
        elif kind == "review" and {s[1] for s in steps if s[0] == "clip" and s[1] < end} <= {
            *clips
        }:
            period = {"from": at(start - 1), "to": at(end), "type": "long_glance"}
            for event in service.items("/events", **period):
                reviewed = service.put(f"/events/{event['id']}/review", json={"status": value})
        else:
            waiting.append(step)
    fields = "driver_id", "type", "zone", "started_at", "ended_at", "speed_kmh", "basis"
    events = [
        [*map(e.get, fields), e["review"] and e["review"]["status"]]
        for e in service.items("/events")
    ]
    period = {"from": at(0), "to": at(LENGTH)}
    scores = {d["id"]: service.distraction(d["id"], **period) for d in service.items("/drivers")}
    assert reviewed
    return events, scores, service.fetch("/vehicles/car/distraction")


@st.composite
def arrivals(draw):
    cuts = [0, *sorted(draw(st.sets(seconds, max_size=3))), LENGTH]
    changes = [
        0,
        *sorted(draw(st.sets(seconds | st.integers(83, 86), min_size=1, max_size=3))),
        LENGTH,
    ]
    steps = [("clip", *part, None) for part in pairwise(cuts)]
    for part in pairwise(cuts):
        standing = [0] * (part[0] > JUDGED[1] or part[1] < JUDGED[0])
        steps += [("speed", *part, draw(st.sampled_from([50, *standing])))] * draw(st.booleans())
    for part in pairwise(changes):
        if driver := draw(st.sampled_from(["a", "b", "c", None])):
            steps.append(("assignment", *part, driver))
    steps.append(("review", *JUDGED, "dismissed"))
    return steps, draw(st.permutations(range(len(steps))))


def test_the_order_of_arrival_changes_nothing(thorough):
    names = map(str, count())

    @settings(max_examples=6 if thorough else 2, suppress_health_check=list(HealthCheck))
    @given(arrivals())
    def check(arrival):
        steps, shuffled = arrival
        assignments_first = sorted(shuffled, key=lambda i: (steps[i][0] != "assignment", i))
        results = [
            run(service, next(names), steps, order) for order in (assignments_first, shuffled)
        ]
        assert results[0] == results[1]

    with scripted_service() as service:
        check()
