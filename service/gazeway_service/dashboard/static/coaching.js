// A talk with a driver: its note, and their driving before and after.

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
 * A talk's events, whatever period the page shows. They load once they are asked for.
 * @param {Api.Coaching} talk
 * @param {(ids: string[]) => Child} showEvents
 */
function itsEvents({ event_ids: ids }, showEvents) {
  if (!ids.length) return small("Its events are no longer kept.");
  const element = h(
    "details.d-print-none",
    h("summary.mb-2", `The ${ids.length > 1 ? `${ids.length} events` : "event"} of this talk`),
  );
  element.addEventListener("toggle", () => element.append(h("div", [showEvents(ids)])), {
    once: true,
  });
  return element;
}

/**
 * @param {Api.Coaching[]} talks
 * @param {(ids: string[]) => Child} showEvents
 * @param {(talk: Api.Coaching) => Child} [control]
 */
export function coachingList(talks, showEvents, control) {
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
      itsEvents(talk, showEvents),
      h(
        "div.pair.my-2",
        side("Before", talk.before, talk.types),
        side("After", talk.after, talk.types),
      ),
      small(outcome(talk)),
    ]),
  );
}
