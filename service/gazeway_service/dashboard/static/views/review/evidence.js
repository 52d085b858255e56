// An event's evidence: its clip, its still, or else its place in the cabin.

import { get, path, unlessFinal } from "../../api.js";
import { cabin } from "../../charts/cabin.js";
import { h } from "../../dom.js";
import { evidenceUrl } from "../../events.js";
import { hint } from "../../parts.js";
import { loaded } from "../../region.js";

/**
 * `onShown` is called once there is something to see, or it is known that there will not be.
 * @param {AbortSignal} signal
 * @param {Api.Event} event
 * @param {() => void} onShown
 */
export function picture(signal, event, onShown) {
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
