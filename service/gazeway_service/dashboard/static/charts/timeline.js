// A recording's glances and events over time. Each says by position or shape what its colour says.

import { h } from "../dom.js";
import { standing } from "../events.js";
import { clock, words } from "../format.js";
import { legend } from "./trend.js";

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

/** `left` and `width` are shares of its lane. */
export function mark(event, left, width = 0) {
  const look = standing(event),
    title = words(event.type) + (look === "counts" ? "" : `, ${look}`);
  return h(`span.mark.${look}`, {
    title,
    style: { left: `${100 * left}%`, width: `${100 * width}%` },
  });
}

/**
 * The rules know every place, while a small zone set counts a look under its nearest zone.
 * So the glances that make up an event take the event's place, and keep theirs as `countedAs`.
 */
export function withPlacesOf(events, glances) {
  const reported = new Set(glances.map((glance) => glance.zone)),
    renamed = new Map();
  for (const event of events.filter(
    ({ zone, type }) =>
      zone &&
      !reported.has(zone) &&
      type !== "phone_in_hand" &&
      !["eyes_closed", "unknown"].includes(zone),
  )) {
    const shared = (glance) =>
      Math.min(glance.end, event.end) - Math.max(glance.start, event.start);
    const away = glances.filter((glance) => glance.zone !== "road" && shared(glance) > 0);
    const longest = away.toSorted((a, b) => shared(b) - shared(a))[0];
    for (const glance of away)
      if (glance.zone === longest.zone)
        renamed.set(glance, { ...glance, zone: event.zone, countedAs: glance.zone });
  }
  return glances.map((glance) => renamed.get(glance) ?? glance);
}

/** One lane for each kind of zone. A canvas, since two hours have ten thousand glances. */
export function timeline({ duration, glances, events, kinds, onSeek, signal }) {
  const canvas = h("canvas.timeline", {
    role: "img",
    "aria-label": "Glances over time. Gaps are unknown time.",
  });
  const cursor = h("div.cursor"),
    readout = h("span.fw-semibold"),
    lanes = Object.keys(LANES);
  const slider = h("input.form-range", {
    type: "range",
    min: 0,
    max: duration,
    step: Math.max(0.1, Math.round(duration / 50) / 10),
    value: 0,
    "aria-label": "Time",
    oninput: () => onSeek(slider.valueAsNumber),
  });

  function draw() {
    const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
    const lane = (canvas.height = canvas.clientHeight * devicePixelRatio) / lanes.length;
    const pen = canvas.getContext("2d"),
      style = getComputedStyle(canvas);
    const colours = Object.fromEntries(
      [...lanes, "well"].map((name) => [name, style.getPropertyValue(`--${name}`)]),
    );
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
    h(
      "div.track",
      slider,
      h("div.d-flex.justify-content-between.gap-2", readout, clock(duration)),
      legend(MARKS),
    ),
  );
  element.showTime = (t) => {
    const during = (item) => item.start <= t && t < item.end;
    const { zone, countedAs } = glances.find(during) ?? events.find(during) ?? {};
    cursor.style.left = `${(100 * t) / duration}%`;
    slider.value = t;
    slider.ariaValueText =
      readout.textContent = `${clock(t)} · ${words(zone ?? "unknown")}${countedAs ? `, which your zones count as ${words(countedAs).toLowerCase()}` : ""}`;
    return zone;
  };
  return element;
}
