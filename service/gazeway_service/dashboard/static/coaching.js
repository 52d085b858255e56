// A talk with a driver: its note, and their driving before and after.

import { href } from "./address.js";
import { h } from "./dom.js";
import { count, span, sum, words } from "./format.js";
import { list, small } from "./parts.js";
import { change, meter, scoreCell } from "./scores.js";
import { periodName, when } from "./time.js";

/**
 * @param {string} title
 * @param {Api.Scored} scored
 * @param {string[]} types
 */
function side(title, scored, types) {
  const events = sum(types.map((type) => scored.events[type] ?? 0));
  return h(
    "div",
    h("div.fw-semibold", title),
    scored.score == null
      ? h("div.mt-1", "No driving seen")
      : [
          scoreCell(scored),
          h("div.my-2", meter(scored)),
          small(`${count(events, "such event")} in ${span(scored.observed_seconds)}`),
        ],
    small(periodName(scored)),
  );
}

/**
 * A change is called one only once the likely ranges have parted.
 * @param {Api.Coaching} talk
 */
function outcome({ before, after }) {
  const [earlier, later] = [before.score_interval, after.score_interval];
  if (!earlier || !later) return "There is nothing to compare yet.";
  const parted = later[1] < earlier[0] || earlier[1] < later[0];
  return [
    change(after, before.score),
    parted ? " since the talk." : " so far. The likely ranges overlap, so it may be chance.",
  ];
}

/**
 * With `control`, it is the manager's view, which links to the events.
 * @param {Api.Coaching[]} talks
 * @param {(talk: Api.Coaching) => Child} [control]
 */
export function coachingList(talks, control) {
  return list(
    talks.map((talk) => [
      h(
        "div.line",
        h(
          "div.what",
          h("strong", talk.types.map(words).join(", ") || "A talk"),
          small(`${when(talk.at)}, by ${talk.by}`),
        ),
        control?.(talk),
      ),
      h("p.my-2", h("q", talk.note)),
      control &&
        small(
          talk.event_ids.map((id, index) => [
            index > 0 && ", ",
            h("a", { href: href("review", id) }, `Event ${index + 1}`),
          ]),
        ),
      h(
        "div.pair.my-2",
        side("Before", talk.before, talk.types),
        side("After", talk.after, talk.types),
      ),
      small(outcome(talk)),
    ]),
  );
}
