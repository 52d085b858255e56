// A recording's glances and events over time. Each says by position or shape what its colour says.

import { fill, h } from "../dom.js";
import { standing } from "../events.js";
import { clock, words } from "../format.js";
import { legend } from "./trend.js";

/** @typedef {Api.Glance & {countedAs?: string}} ShownGlance */

const LANES = {
  road: "Road",
  driving: "Driving",
  distracting: "Distracting",
  closed: "Eyes closed",
};
export const MARKS = {
  "mark.counts": "Event",
  "mark.tentative": "Tentative",
  "mark.dismissed": "Dismissed",
};

/**
 * `left` and `width` are shares of its lane.
 * @param {Api.Event} event
 * @param {number} left
 * @param {number} [width]
 */
export function mark(event, left, width = 0) {
  const look = standing(event);
  const title = words(event.type) + (look === "counts" ? "" : `, ${look}`);
  return h(`span.mark.${look}`, {
    title,
    style: { left: `${100 * left}%`, width: `${100 * width}%` },
  });
}

/**
 * The rules know every place, while a small zone set counts a look under its nearest zone. So the
 * glances that make up an event take the event's place, and keep theirs as `countedAs`.
 * @param {Api.Event[]} events
 * @param {Api.Glance[]} glances
 * @returns {ShownGlance[]}
 */
export function withPlacesOf(events, glances) {
  const reported = new Set([...glances.map((glance) => glance.zone), "eyes_closed", "unknown"]);
  /** @type {Map<Api.Glance, ShownGlance>} */
  const renamed = new Map();
  for (const { zone, type, start, end } of events) {
    if (!zone || reported.has(zone) || type === "phone_in_hand") continue;
    /** @param {Api.Glance} glance */
    const shared = (glance) => Math.min(glance.end, end) - Math.max(glance.start, start);
    const away = glances.filter((glance) => glance.zone !== "road" && shared(glance) > 0);
    const longest = away.toSorted((a, b) => shared(b) - shared(a))[0];
    for (const glance of away)
      if (glance.zone === longest.zone)
        renamed.set(glance, { ...glance, zone, countedAs: glance.zone });
  }
  return glances.map((glance) => renamed.get(glance) ?? glance);
}

/**
 * One lane for each kind of zone. A canvas, since two hours have ten thousand glances.
 * @param {{duration: number, glances: ShownGlance[], events: Api.Event[], kinds: Texts, onSeek:
 *   (t: number) => void, signal: AbortSignal}} drive
 */
export function timeline({ duration, glances, events, kinds, onSeek, signal }) {
  const canvas = h("canvas.timeline", {
    role: "img",
    "aria-label": "Glances over time. Gaps are unknown time.",
  });
  const cursor = h("div.cursor");
  const readout = h("span.fw-semibold");
  const lanes = Object.keys(LANES);
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    max: duration,
    step: Math.max(0.1, Math.round(duration / 50) / 10),
    value: 0,
    "aria-label": "Time",
    oninput: () => onSeek(slider.valueAsNumber),
  });

  function draw() {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const { width } = canvas;
    const lane = canvas.height / lanes.length;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const style = getComputedStyle(canvas);
    const colours = Object.fromEntries(
      [...lanes, "well"].map((name) => [name, style.getPropertyValue(`--${name}`)]),
    );
    /**
     * @param {string} name
     * @param {{start: number, end: number}} stretch
     * @param {string} [colour]
     */
    const block = (name, { start, end }, colour = name) => {
      pen.fillStyle = colours[colour];
      pen.fillRect(
        (start / duration) * width,
        (lanes.indexOf(name) + 0.12) * lane,
        Math.max(0.3, ((end - start) / duration) * width),
        0.76 * lane,
      );
    };
    for (const name of lanes) block(name, { start: 0, end: duration }, "well");
    for (const glance of glances) block(kinds[glance.zone] ?? "distracting", glance);
    for (const event of events)
      if (event.type === "eyes_closed" && standing(event) === "counts") block("closed", event);
  }
  const theme = new MutationObserver(draw);
  theme.observe(document.documentElement, { attributes: true });
  signal.addEventListener("abort", () => theme.disconnect());
  new ResizeObserver(draw).observe(canvas);

  /** @param {MouseEvent} event */
  const onclick = ({ clientX }) =>
    onSeek(((clientX - canvas.getBoundingClientRect().left) / canvas.clientWidth) * duration);
  const marks = h(
    "div.marks",
    events.map((event) =>
      mark(event, event.start / duration, (event.end - event.start) / duration),
    ),
  );
  const element = h(
    "div.lanes",
    h(
      "ul.names",
      { "aria-hidden": "true" },
      [...Object.values(LANES), "Events"].map((name) => h("li", name)),
    ),
    h("div.track", { onclick }, canvas, marks, cursor),
    h("div"),
    h("div.track", slider, h("div.readout", readout, clock(duration)), legend(MARKS)),
  );
  /** @param {number} t */
  const showTime = (t) => {
    /** @param {{start: number, end: number}} item */
    const during = (item) => item.start <= t && t < item.end;
    const glance = glances.find(during);
    const zone = (glance ?? events.find(during))?.zone;
    const counted =
      glance?.countedAs && `, which your zones count as ${words(glance.countedAs).toLowerCase()}`;
    cursor.style.left = `${(100 * t) / duration}%`;
    slider.value = `${t}`;
    fill(readout, `${clock(t)} · ${words(zone ?? "unknown")}`, counted);
    slider.ariaValueText = readout.textContent;
    return zone;
  };
  return Object.assign(element, { showTime });
}
