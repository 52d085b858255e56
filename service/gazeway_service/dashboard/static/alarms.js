// How a camera's alarm is shown, with our verdict on it.

import { all, get, path, unlessFinal } from "./api.js";
import { h } from "./dom.js";
import { eventList } from "./events.js";
import { words } from "./format.js";
import { badge } from "./parts.js";
import { stillStrip } from "./stills.js";

/** @type {Record<string, Tone>} */
const TONES = { confirmed: "danger", unclear: "warning", refuted: "success" };

/** @param {Api.Alarm} alarm */
export function alarmVerdict({ verdict }) {
  return verdict ? badge(words(verdict), TONES[verdict]) : badge("No verdict yet", "info");
}

/**
 * The events behind a recording's alarm, and for a reviewer the stills of an unclear one.
 * @param {Api.Recording} recording
 * @param {Context["can"]} can
 */
export async function loadGrounds({ id, alarm }, can) {
  const [stills, ...events] = await Promise.all([
    alarm?.verdict === "unclear" && can("review")
      ? all(path("recordings/{recording_id}/stills", id))
      : null,
    ...(alarm?.event_ids ?? []).map((each) =>
      get(path("events/{event_id}", each)).catch(unlessFinal),
    ),
  ]);
  return { stills: stills?.map((still) => still.path), events: events.filter((event) => !!event) };
}

/**
 * @param {Api.Alarm} alarm
 * @param {Awaited<ReturnType<typeof loadGrounds>>} grounds
 */
export function alarmGrounds({ reason }, { stills, events }) {
  return [
    reason && h("div.explanation", reason),
    events.length > 0 && h("div.inset", eventList(events, { who: false, explain: false })),
    stills && stillStrip(stills),
  ];
}
