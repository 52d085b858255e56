// Evidence, and a bar of choices that work only while it is before the reviewer's eyes.

import { h } from "../../dom.js";

/**
 * A choice acts, or else asks a `question` with further `choices`.
 * @typedef {[key: string, label: string, then: (() => void) | Question]} Choice
 * @typedef {{question: string, choices: [key: string, label: string, then: () => void][]}} Question
 */

/** Milliseconds for which something shows before it can be chosen. A slow double click is shorter. */
const GLANCE = 700;
/** Most of the evidence must be on the screen, and above the bar. */
const IN_VIEW = { threshold: 0.75, rootMargin: "0px 0px -64px 0px" };

/**
 * `onSight` is told `away` while the evidence is off the screen, `new` when it has only just come,
 * and then `seen`.
 * @param {AbortSignal} signal
 * @param {(onShown: () => void) => Child} draw
 * @param {(sight: "away" | "new" | "seen") => void} onSight
 */
function watched(signal, draw, onSight) {
  let shown = false;
  let inView = false;
  /** @type {number | undefined} */
  let timer;
  const follow = () => {
    clearTimeout(timer);
    if (signal.aborted) return;
    onSight(inView ? "new" : "away");
    if (shown && inView) timer = setTimeout(() => onSight("seen"), GLANCE);
  };
  const element = h("div.evidence", [
    draw(() => {
      shown = true;
      follow();
    }),
  ]);
  const watcher = new IntersectionObserver((entries) => {
    inView = entries[entries.length - 1].intersectionRatio >= IN_VIEW.threshold;
    follow();
  }, IN_VIEW);
  watcher.observe(element);
  signal.addEventListener("abort", () => {
    watcher.disconnect();
    clearTimeout(timer);
  });
  return element;
}

/**
 * The bar stays at the foot of the screen, with `status`, so that no answer is missed either.
 * @param {AbortSignal} signal Aborts when this evidence gives way to other.
 * @param {(onShown: () => void) => Child} draw Draws the evidence, and says when it can be seen.
 * @param {Choice[]} choices
 * @param {HTMLElement} status
 */
export function verdictBar(signal, draw, choices, status) {
  /** @type {HTMLButtonElement[]} */
  const buttons = [];
  /** @type {HTMLElement[]} */
  const rows = [];
  /** @param {Element | null} shown */
  const showRow = (shown) => {
    for (const row of rows) row.hidden = row !== shown;
  };
  /** @param {Question} asked */
  const ask = ({ question, choices: answers }) => {
    const back = h("button.btn.btn-quiet", { onclick: () => close() }, "Back");
    const row = h(
      "fieldset.tools.question",
      { "aria-label": question, tabindex: -1, hidden: true },
      h("strong", question),
      answers.map((answer) => button(answer)),
      back,
    );
    row.addEventListener("keydown", ({ key }) => key === "Escape" && close());
    rows.push(row);
    /** @param {boolean} clicked */
    return (clicked) => {
      showRow(row);
      // The answers come to lie under the pointer, where the rest of a double click would land.
      row.disabled = clicked;
      setTimeout(() => row.removeAttribute("disabled"), GLANCE);
      row.focus({ preventScroll: true }); // not an answer, which a second Enter would give
    };
  };
  /**
   * @param {Choice} choice
   * @param {boolean} [primary]
   */
  const button = ([key, label, then], primary = false) => {
    /** @type {(clicked: boolean) => void} */
    const run = typeof then === "function" ? then : ask(then);
    /** @param {MouseEvent} event */
    const onclick = ({ detail: clicks }) => clicks < 2 && run(clicks > 0);
    const made = h(
      `button.btn.${primary ? "btn-primary" : "btn-quiet"}`,
      { disabled: true, onclick, "aria-keyshortcuts": key },
      label,
      " ",
      h("kbd.wide-only", key.toUpperCase()),
    );
    buttons.push(made);
    return made;
  };
  const first = h(
    "div.tools",
    choices.map((choice, index) => button(choice, index === 0 && choices.length > 1)),
    h("span.sub.wide-only", "Click one, or press its letter and then Enter."),
  );
  rows.unshift(first);
  /** @returns {void} */
  const close = () => showRow(first);
  /** @returns {void} */
  const reveal = () => evidence.scrollIntoView({ block: "nearest" });
  const bar = h(
    "div.panel.verdicts",
    status,
    rows,
    h("button.btn.btn-primary", { onclick: reveal }, "Show the evidence, to judge it"),
  );
  const evidence = watched(signal, draw, (sight) => {
    bar.classList.toggle("away", sight === "away");
    for (const each of buttons) each.disabled = sight !== "seen";
  });
  signal.addEventListener("abort", () => {
    for (const each of buttons) each.disabled = true;
  });
  /**
   * An answer's letter works before its question is asked, too.
   * @param {string} key
   */
  const buttonFor = (key) => {
    const found = buttons.find((each) => each.ariaKeyShortcuts === key);
    if (found) showRow(found.parentElement);
    return found;
  };
  return { evidence, bar, reveal, buttonFor, close };
}
