// Whatever deletes something first says what, and how much.

import { h } from "./dom.js";
import { count, span } from "./format.js";
import { action, dialog } from "./forms.js";
import { refreshAll } from "./region.js";

/**
 * Names what goes, and how much, before `work` removes it.
 * @param {string} title
 * @param {string} label
 * @param {Child} text
 * @param {Work} work
 */
export function confirmed(title, label, text, work) {
  return dialog(title, label, h("div.mb-3", text), work, "btn-danger");
}

/**
 * A small button that asks first. `about` names the thing, and `describe` says what goes with it.
 * @param {string} label
 * @param {string} about
 * @param {() => Child | Promise<Child>} describe
 * @param {Work} work
 */
export function remover(label, about, describe, work) {
  return action(
    label,
    async () => {
      if (await confirmed(`${label} ${about}?`, label, await describe(), work)) await refreshAll();
    },
    "btn-quiet.btn-sm",
    about,
  );
}

/**
 * `nouns` names each count that is worth saying.
 * @param {Record<string, unknown>} counts
 * @param {Record<string, string | string[]>} nouns
 */
export function losses(counts, nouns) {
  const lines = Object.entries(nouns).flatMap(([name, noun]) => {
    const [one, many] = [noun].flat();
    const number = Number(counts[name]);
    return number ? [h("li", count(number, one, many))] : [];
  });
  if (counts.observed_seconds)
    lines.push(h("li", `${span(Number(counts.observed_seconds))} of scored driving`));
  return lines.length > 0 && h("ul.my-2", lines);
}

export const HOLDINGS = {
  recordings: "recording",
  shared_recordings: ["part of a shared recording", "parts of shared recordings"],
  events: "event",
  disputed_events: "open dispute",
  evidence: ["still or clip", "stills and clips"],
  videos: "kept video",
  assignments: ["shift or rental", "shifts and rentals"],
  profiles: "calibration",
  coachings: "coaching note",
};
