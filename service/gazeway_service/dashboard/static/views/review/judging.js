// One event, with the fields and buttons for its verdict.

import { href } from "../../address.js";
import { h } from "../../dom.js";
import { keepEdits, valuesOf } from "../../drafts.js";
import { severity, TENTATIVE, verdict } from "../../events.js";
import { words } from "../../format.js";
import { field } from "../../forms.js";
import { whoAndWhere } from "../../names.js";
import { badge, card, halves, hint } from "../../parts.js";
import { when } from "../../time.js";
import { evidence } from "./evidence.js";

/** @typedef {(verdict: Api.Body<"PUT", "events/{}/review">, saved: () => void) => unknown} Judge */

/** Each button's key, label and verdict. */
const VERDICTS = [
  ["c", "Confirm", "confirmed"],
  ["d", "Dismiss", "dismissed"],
  ["o", "Coached", "coached"],
];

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
  ];
}

/**
 * The buttons work only while the evidence is on the screen. They stay in a bar at its foot, with
 * `status`, so that no answer is missed either.
 * @param {AbortSignal} signal Aborts when this event gives way to another.
 * @param {Named<Api.Event>} event
 * @param {object} reviewer
 * @param {HTMLElement} reviewer.status
 * @param {Judge | null} reviewer.judge
 * @param {() => void} reviewer.skip
 */
export function judging(signal, event, { status, judge, skip }) {
  const disputed = event.review?.status === "disputed";
  const answer = h("textarea", { name: "answer", rows: 2, maxlength: 2000 });
  const note = h("textarea", { name: "note", rows: 2, maxlength: 2000 });
  const fields = h(
    "form",
    field(`Answer to the driver${disputed ? "" : " (optional)"}`, answer, [
      "The driver reads this on their own page.",
      disputed && " A dispute needs one, unless you dismiss the event.",
    ]),
    field("Note for managers (optional)", note, "The driver never sees this."),
  );
  const draft = keepEdits(fields, `review ${event.id}`);

  /** @param {string} chosen */
  const give = (chosen) => {
    const typed = valuesOf(fields);
    const unanswered = disputed && chosen !== "dismissed" && !typed.answer.trim();
    answer.setCustomValidity(unanswered ? "Tell the driver why the event stands." : "");
    if (!fields.reportValidity()) return;
    const texts = { answer: typed.answer.trim() || null, note: typed.note.trim() || null };
    judge?.({ status: chosen, ...texts }, draft.forget);
  };
  answer.oninput = () => answer.setCustomValidity("");
  /**
   * @param {string} key
   * @param {string} label
   * @param {() => void} run
   */
  const button = (key, label, run) =>
    h(
      `button.btn.${key === "c" ? "btn-primary" : "btn-quiet"}`,
      { disabled: true, onclick: ({ detail }) => detail < 2 && run(), "aria-keyshortcuts": key },
      label,
      " ",
      h("kbd.wide-only", key.toUpperCase()),
    );
  const buttons = [
    ...(judge ? VERDICTS : []).map(([key, label, chosen]) =>
      button(key, label, () => give(chosen)),
    ),
    button("s", "Skip", skip),
  ];
  const choices = h(
    "div.tools",
    buttons,
    h("span.sub.wide-only", "Click one, or press its letter and then Enter."),
  );
  const back = h(
    "button.btn.btn-primary",
    { onclick: () => reveal() },
    "Show the evidence, to judge it",
  );
  const bar = h("div.panel.verdicts", status, choices, back);
  const picture = evidence(signal, event, (sight) => {
    bar.classList.toggle("away", sight === "away");
    for (const each of buttons) each.disabled = sight !== "seen";
  });
  /** @returns {void} */
  const reveal = () => picture.scrollIntoView({ block: "nearest" });
  signal.addEventListener("abort", () => {
    for (const each of buttons) each.disabled = true;
  });

  return {
    content: [
      halves(
        card("Evidence", charge(event), picture),
        card(
          words(event.type),
          facts(event),
          judge && [fields, hint("A dismissed event leaves the driver's score.")],
        ),
      ),
      bar,
    ],
    reveal,
    /** @param {string} key */
    buttonFor: (key) => buttons.find((each) => each.ariaKeyShortcuts === key),
    /**
     * Stray words go to the note, since the driver would read them in the answer.
     * @param {string} text
     */
    type(text) {
      if (!judge) return;
      note.value += text;
      note.dispatchEvent(new Event("input", { bubbles: true }));
      note.focus();
    },
  };
}
