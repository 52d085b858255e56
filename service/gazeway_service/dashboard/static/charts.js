// The three drawings. Each says by position or label what its colours say.

import { h, svg } from "./dom.js";
import { NONE, clock, percent, range, words } from "./format.js";

export function dailyScores(days) {
  const top = Math.max(20, ...days.map((day) => day.score_interval?.[1] ?? 0));
  const size = (points) => `${(7.5 * points) / top}rem`;
  return h("ol.columns", { "aria-label": "Score by day" }, days.map((day) => {
    const date = new Date(day.from);
    const [low, high] = day.score_interval ?? [0, 0];
    const likely = day.score_interval && `, likely ${range(day.score_interval)}`;
    return h("li", { title: date.toLocaleDateString() + (likely ?? "") },
      h("span", day.score ?? NONE, h("span.visually-hidden", likely)),
      h("span.plot", { style: { height: size(high) } },
        h("span.column", { style: { height: size(day.score) } }),
        h("span.whisker", { style: { bottom: size(low), height: size(high - low) } })),
      h("span.day", h("span.visually-hidden", "on day "), date.getDate()));
  }));
}

const LANES = ["road", "driving", "distracting", "closed", "events"];

/** One lane for each kind of zone. A canvas, since two hours have ten thousand glances. */
export function timeline({ duration, glances, events, kinds, onSeek }) {
  const canvas = h("canvas.timeline", { role: "img", "aria-label": "Glances over time. Gaps are unknown time." });
  const cursor = h("div.cursor");
  const slider = h("input.form-range", {
    type: "range", min: 0, max: duration, step: Math.max(0.1, Math.round(duration / 50) / 10), value: 0,
    "aria-label": "Time", oninput: () => onSeek(slider.valueAsNumber),
  });
  const readout = h("span.fw-semibold");

  function draw() {
    const width = canvas.width = canvas.clientWidth * devicePixelRatio;
    const lane = (canvas.height = canvas.clientHeight * devicePixelRatio) / LANES.length;
    const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
    const colours = Object.fromEntries(LANES.map((name) => [name, style.getPropertyValue(name === "events" ? "--ink" : `--${name}`)]));
    const block = (name, { start, end }, colour = colours[name]) => {
      pen.fillStyle = colour;
      const length = Math.max(name === "events" ? 2 : 0.3, ((end - start) / duration) * width);
      pen.fillRect((start / duration) * width, (LANES.indexOf(name) + 0.12) * lane, length, 0.76 * lane);
    };
    for (const name of LANES) block(name, { start: 0, end: duration }, "#f1f4f7");
    for (const glance of glances) block(kinds[glance.zone] ?? "distracting", glance);
    for (const event of events) {
      block("events", event, event.tentative ? "#aab4c0" : undefined);
      if (event.type === "eyes_closed") block("closed", event);
    }
  }
  new ResizeObserver(draw).observe(canvas);
  canvas.onclick = (event) => onSeek((event.offsetX / canvas.clientWidth) * duration);

  const element = h("div.lanes",
    h("ul", { "aria-hidden": "true" }, LANES.map((name) => h("li", name === "closed" ? "Eyes closed" : words(name)))),
    h("div.track", canvas, cursor), h("div"),
    h("div.track", slider, h("div.d-flex.justify-content-between", readout, clock(duration))));
  element.showTime = (t) => {
    const during = (item) => item.start <= t && t < item.end;
    const zone = glances.find(during)?.zone ?? events.find(during)?.zone ?? "unknown";
    cursor.style.left = `${(100 * t) / duration}%`;
    slider.value = t;
    slider.ariaValueText = readout.textContent = `${clock(t)} · ${words(zone)}`;
    return zone;
  };
  return element;
}

/** The cabin from the driver's seat, in degrees from the road centre. */
export function cabin({ zones, cells }, seat = "left") {
  const most = Math.max(...cells.map((cell) => cell[2]));
  const total = cells.reduce((sum, cell) => sum + cell[2], 0);
  const gaze = svg("line.gaze", { visibility: "hidden" });
  const places = Object.fromEntries(zones.map(({ name, yaw, pitch }) => [name,
    svg("g", { transform: `translate(${yaw} ${-pitch})` },
      svg("circle.place", { r: 1.6 }),
      svg("text", { y: /window|rear/.test(name) ? -5 : name === "far_windshield" ? -3 : 8 }, words(name).replace("Instrument c", "C")))]));
  const element = svg("svg.cabin", { viewBox: "-88 -32 176 96", role: "img", "aria-label": "The cabin's zones, seen from the driver's seat" },
    svg("g", { transform: seat === "right" ? "scale(-1 1)" : null },
      svg("path.body", { d: "M-20 -24H36L42 11H-27ZM-86 -20L-29 -23L-36 17L-86 24ZM86 -15L43 -22L49 12L86 18Z" }),
      svg("ellipse.wheel", { cx: 2, cy: 33, rx: 17, ry: 14 })),
    cells.map(([yaw, pitch, seconds]) => svg("rect.heat",
      { x: yaw - 2, y: -pitch - 2, width: 4, height: 4, opacity: 0.12 + 0.88 * (seconds / most) ** 0.4 },
      svg("title", `${seconds} s, ${percent(seconds / total)}`))),
    gaze, Object.values(places));
  element.light = (zone, direction) => {
    for (const [name, place] of Object.entries(places)) place.classList.toggle("lit", name === zone);
    gaze.setAttribute("visibility", direction ? "visible" : "hidden");
    gaze.setAttribute("x2", direction?.yaw ?? 0);
    gaze.setAttribute("y2", -(direction?.pitch ?? 0));
  };
  return element;
}
