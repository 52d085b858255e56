// An event's strip: its frames from before to after, over the gaze and the lids of those seconds.

import { request, unlessFinal } from "../api.js";
import { h, svg } from "../dom.js";
import { hint } from "../parts.js";
import { loaded } from "../region.js";
import { legend } from "./trend.js";

const LEAST_DEGREES = 60; // from bottom to top, so that noise does not look like a glance
const GAP = 0.6; // seconds with no sample, which a line does not cross

/** @typedef {"gaze_yaw" | "gaze_pitch" | "eye_openness"} Signal */

/**
 * @param {number} t
 * @param {number} duration
 */
function timeOf(t, duration) {
  if (t < 0) return [`${(-t).toFixed(1)} s`, "before"];
  return t > duration ? [`${(t - duration).toFixed(1)} s`, "after"] : [`${t.toFixed(1)} s`, "in"];
}

/** @param {string} base64 */
function jpegUrl(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
}

/** @param {Api.Strip} strip */
function draw({ duration, frames, samples }) {
  const times = [0, duration, ...[...frames, ...samples].map(({ t }) => t)];
  const first = Math.min(...times);
  const seconds = Math.max(...times) - first;
  const gap = Math.max(GAP, seconds / 100);
  /** @param {number} t */
  const x = (t) => (100 * (t - first)) / seconds;
  /** @param {Signal} signal */
  const known = (signal) => samples.flatMap((sample) => sample[signal] ?? []);

  /** @type {(signal: Signal, middle: number, span: number) => Child} */
  const line = (signal, middle, span) => {
    const steps = samples.map(({ t, [signal]: value }, index) => {
      const last = samples[index - 1];
      const joined = last?.[signal] != null && t - last.t <= gap;
      if (value == null) return "";
      const point = `${x(t)} ${50 - (88 * (value - middle)) / span}`;
      return joined ? `L${point}` : `M${point}h0`;
    });
    return svg(`path.${signal}`, { d: steps.join("") || null });
  };
  /** @type {(name: string, scale: string, said: string, lines: Child) => Child} */
  const lane = (name, scale, said, lines) => [
    h("div.lane", h("strong", name), h("span.sub", scale)),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": said },
      svg("rect", { x: x(0), width: x(duration) - x(0), height: 100 }),
      lines,
    ),
  ];
  const angles = /** @type {Signal[]} */ (["gaze_yaw", "gaze_pitch"]).map((signal) => {
    const [low, high] = [Math.min(...known(signal)), Math.max(...known(signal))];
    return { signal, middle: (low + high) / 2, turn: Math.max(0, Math.round(high - low)) };
  });
  const degrees = Math.max(LEAST_DEGREES, ...angles.map(({ turn }) => turn));
  const lids = known("eye_openness").map((share) => Math.round(100 * share));

  return h(
    "div.seconds",
    h(
      "ol.frames",
      frames.map(({ t, jpeg }, index) => {
        const [time, part] = timeOf(t, duration);
        const src = jpegUrl(jpeg);
        const done = () => URL.revokeObjectURL(src);
        return h(
          `li.${part}`,
          h("img", { src, alt: `The driver ${time} ${part} the event`, onload: done }),
          h("b", { "aria-hidden": "true" }, index + 1),
          h("span", { "aria-hidden": "true" }, `${time} ${part}`),
        );
      }),
    ),
    h(
      "div",
      h(
        "div.numbers",
        { "aria-hidden": "true" },
        frames.map(({ t }, index) => h("b", { style: { left: `${x(t)}%` } }, index + 1)),
      ),
      lane(
        "Gaze",
        known("gaze_yaw").length ? `${degrees}° bottom to top` : "Not seen",
        `The gaze moves ${angles[0].turn}° sideways and ${angles[1].turn}° up or down`,
        angles.map(({ signal, middle }) => line(signal, middle, degrees)),
      ),
      lane(
        "Lids",
        lids.length ? "Higher is more open" : "Not seen",
        lids.length ? `From ${Math.min(...lids)}% to ${Math.max(...lids)}% open` : "No lids seen",
        line("eye_openness", 0.5, 1),
      ),
      legend({
        during: `The event, ${duration.toFixed(1)} s`,
        gaze_yaw: "Right and left",
        gaze_pitch: "Up and down",
        eye_openness: "Lids",
      }),
    ),
  );
}

/**
 * @param {AbortSignal} signal
 * @param {string} path
 */
export function strip(signal, path) {
  const load = () =>
    request(path.slice(1))
      .then((answer) => answer.json())
      .catch(unlessFinal);
  return h(
    "div.with-strip",
    loaded(signal, load, (found) => (found ? draw(found) : hint("No frames are kept."))),
  );
}
