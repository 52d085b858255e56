// One event, with the fields and buttons for its verdict.

import { href } from "../../address.js";
import { h } from "../../dom.js";
import { keepEdits, valuesOf } from "../../drafts.js";
import { origin, REASONS, severity, TENTATIVE, verdict } from "../../events.js";
import { words } from "../../format.js";
import { field, select } from "../../forms.js";
import { whoAndWhere } from "../../names.js";
import { badge, card, halves, hint } from "../../parts.js";
import { when } from "../../time.js";
import { verdictBar } from "./bar.js";
import { picture } from "./evidence.js";

/** @typedef {(verdict: Api.Body<"PUT", "events/{}/review">, saved: () => void) => unknown} Judge */

const DISMISSING =
  "A dismissed event leaves the driver's score. Wrong means that it did not happen, and excused " +
  "that it did, with good cause.";
/**
 * Each reason's letter.
 * @type {Texts}
 */
const KEYS = { wrong: "w", excused: "e", wrong_driver: "r", unclear: "u" };

/**
 * It stands above the picture, since a phone has room for little else beside that.
 * @param {Api.Event} event
 */
function charge({ explanation, review }) {
  return [
    h("p.larger", explanation),
    review?.statement && h("p.alert.alert-warning", "The driver says: ", h("q", review.statement)),
  ];
}

/** @param {Named<Api.Event>} event */
function facts(event) {
  const recording =
    event.recording_id && href("recordings", event.recording_id, { t: event.start });
  return [
    h(
      "p",
      severity(event),
      verdict(event.review),
      event.basis === "provisional" && badge("Provisional", "warning"),
      event.withdrawn && badge("Withdrawn"),
      !event.counted && badge("Repeats another clip"),
    ),
    event.tentative && h("p.sub", TENTATIVE),
    h(
      "p",
      whoAndWhere(event),
      `, ${when(event.started_at)}, `,
      event.speed_known ? `at ${Math.round(event.speed_kmh ?? 0)} km/h` : "at an unknown speed",
      recording && [". ", h("a", { href: recording }, "See the recording")],
    ),
    origin(event) && h("div.mb-3", origin(event)),
  ];
}

/**
 * @param {AbortSignal} signal Aborts when this event gives way to another.
 * @param {Named<Api.Event>} event
 * @param {object} reviewer
 * @param {HTMLElement} reviewer.status
 * @param {Judge | null} reviewer.judge
 * @param {() => void} reviewer.skip
 * @param {string[]} reviewer.types
 */
export function judging(signal, event, { status, judge, skip, types }) {
  const disputed = event.review?.status === "disputed";
  const answer = h("textarea", { name: "answer", rows: 2, maxlength: 2000 });
  const note = h("textarea", { name: "note", rows: 2, maxlength: 2000 });
  const kinds = [...new Set([...types, event.type])].map((type) => [type, words(type)]);
  const kind = select("type", kinds, event.type);
  const fields = h(
    "form",
    field("Its kind", kind, "If it was something else, choose that and confirm it."),
    field(`Answer to the driver${disputed ? "" : " (optional)"}`, answer, [
      "The driver reads this on their own page.",
      disputed && " A dispute needs one, unless you dismiss the event.",
    ]),
    field("Note for managers (optional)", note, "The driver never sees this."),
  );
  const draft = keepEdits(fields, `review ${event.id}`);

  /**
   * @param {string} chosen
   * @param {string} [reason]
   */
  const give = (chosen, reason) => {
    const typed = valuesOf(fields);
    const type = chosen !== "dismissed" && typed.type !== event.type ? typed.type : null;
    const unanswered = disputed && chosen !== "dismissed" && !typed.answer.trim();
    answer.setCustomValidity(unanswered ? "Tell the driver why the event stands." : "");
    kind.setCustomValidity(type && chosen === "coached" ? "Confirm it as this kind first." : "");
    if (!fields.reportValidity()) return;
    const texts = { answer: typed.answer.trim() || null, note: typed.note.trim() || null };
    judge?.({ status: chosen, reason, type, ...texts }, draft.forget);
  };
  answer.oninput = () => answer.setCustomValidity("");
  kind.oninput = () => kind.setCustomValidity("");
  /** @type {import("./bar.js").Question} */
  const why = {
    question: "Why dismiss it?",
    choices: Object.entries(REASONS).map(([reason, label]) => [
      KEYS[reason],
      label,
      () => give("dismissed", reason),
    ]),
  };
  /** @type {import("./bar.js").Choice[]} */
  const verdicts = [
    ["c", "Confirm", () => give("confirmed")],
    ["d", "Dismiss", why],
    ["o", "Coached", () => give("coached")],
  ];
  const { evidence, bar, reveal, buttonFor, close } = verdictBar(
    signal,
    (onShown) => picture(signal, event, onShown),
    [...(judge ? verdicts : []), ["s", "Skip", skip]],
    status,
  );

  return {
    content: [
      halves(
        card("Evidence", charge(event), evidence),
        card(words(event.type), facts(event), judge && [fields, hint(DISMISSING)]),
      ),
      bar,
    ],
    reveal,
    buttonFor,
    /**
     * Stray words go to the note, since the driver would read them in the answer.
     * @param {string} text
     */
    type(text) {
      if (!judge) return;
      close();
      note.value += text;
      note.dispatchEvent(new Event("input", { bubbles: true }));
      note.focus();
    },
  };
}
