// An event's evidence, and whether it is before the reviewer's eyes.

import { get, path, unlessFinal } from "../../api.js";
import { cabin } from "../../charts/cabin.js";
import { h } from "../../dom.js";
import { evidenceUrl } from "../../events.js";
import { hint } from "../../parts.js";
import { loaded } from "../../region.js";

/** Milliseconds for which it shows before a verdict is taken. A slow double click is shorter. */
const GLANCE = 700;
/** Most of it must be on the screen, and above the bar of verdicts. */
const IN_VIEW = { threshold: 0.75, rootMargin: "0px 0px -64px 0px" };

/**
 * `onShown` is called once there is something to see, or it is known that there will not be.
 * @param {AbortSignal} signal
 * @param {Api.Event} event
 * @param {() => void} onShown
 */
function picture(signal, event, onShown) {
  const { still, clip } = event.evidence;
  const load = () => (still ? evidenceUrl(clip ?? still).catch(unlessFinal) : null);
  return loaded(signal, load, (src) => {
    if (src && clip)
      return h("video.screen", {
        src,
        controls: true,
        autoplay: true,
        muted: true,
        playsinline: true,
        "aria-label": "The driver around the event",
        onloadedmetadata: onShown,
        onerror: onShown,
      });
    if (src)
      return h("img.screen", {
        src,
        alt: "The driver during the event",
        onload: onShown,
        onerror: onShown,
      });
    const layout = async () => {
      const recording = event.recording_id
        ? await get(path("recordings/{recording_id}", event.recording_id)).catch(unlessFinal)
        : null;
      return {
        places: await get("zones/layout", { seat: recording?.seat }),
        seat: recording?.seat,
      };
    };
    return loaded(signal, layout, ({ places, seat }) => {
      const diagram = cabin(places, seat);
      diagram.light(event.zone);
      onShown();
      return [diagram, hint("No picture is kept for this event.")];
    });
  });
}

/**
 * `onSight` is told `away` while the evidence is off the screen, `new` when it has only just come,
 * and then `seen`.
 * @param {AbortSignal} signal
 * @param {Api.Event} event
 * @param {(sight: "away" | "new" | "seen") => void} onSight
 */
export function evidence(signal, event, onSight) {
  let shown = false;
  let inView = false;
  /** @type {number | undefined} */
  let timer;
  const follow = () => {
    clearTimeout(timer);
    onSight(inView ? "new" : "away");
    if (shown && inView) timer = setTimeout(() => onSight("seen"), GLANCE);
  };
  const element = h(
    "div.evidence",
    picture(signal, event, () => {
      shown = true;
      follow();
    }),
  );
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
