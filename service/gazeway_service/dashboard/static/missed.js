// The dialog that adds an event which no analysis found.

import { all, path, send } from "./api.js";
import { h } from "./dom.js";
import { words } from "./format.js";
import { dialog, field, grid, number, select } from "./forms.js";
import { hint } from "./parts.js";

const SECONDS = 3; // that are offered: a long glance's
const NO_EVENT = "none";

/**
 * Resolves to whether it was answered.
 * @param {Api.Recording} recording
 * @param {number | null} t The second to start from, or null for the whole clip.
 * @param {boolean} [optional] Whether it can be answered with no event.
 */
export async function addMissed({ id, duration: length }, t, optional = false) {
  const duration = Math.floor(10 * (length ?? 0)) / 10;
  const start = t == null ? 0 : Math.max(0, Math.min(t, duration - 1));
  const end = t == null ? duration : Math.min(duration, start + SECONDS);
  const types = (await all("policy/event-types")).map(({ type }) => [type, words(type)]);
  const none = optional ? [[NO_EVENT, "None of these: add no event"]] : [];
  const kind = select("type", [["", "Choose one"], ...types, ...none]);
  kind.required = true;
  const within = { required: true, max: length };
  const content = [
    h("input", { type: "hidden", name: "id", value: id }), // keeps drafts apart
    grid(
      field("What happened", kind),
      field(
        "Severity",
        select("severity", { low: "Low", medium: "Medium", high: "High" }, "medium"),
      ),
      field("From second", number("start", +start.toFixed(1), within)),
      field("To second", number("end", +end.toFixed(1), within)),
    ),
    field(
      "Note for managers (optional)",
      h("textarea", { name: "note", rows: 2, maxlength: 2000 }),
    ),
    h("div.mb-3", hint("It counts against the driver at once. To take it back, dismiss it.")),
  ];
  return dialog("Add a missed event", "Add it", content, async ({ type, severity, ...typed }) => {
    if (type === NO_EVENT) return;
    const event = { type, severity, start: +typed.start, end: +typed.end };
    const note = typed.note.trim() || null;
    await send("POST", path("recordings/{recording_id}/events", id), { ...event, note });
  });
}
