import { href } from "../address.js";
import { fill, h } from "../dom.js";
import { form } from "../forms.js";
import { beep, cabinOf, cameraFields, cameraView, settled, stateView } from "../monitor.js";
import { card, halves, heading, link } from "../parts.js";
import { openCamera, publish } from "../publisher.js";

/** @param {Context} context */
export default function live({ signal, id, can }) {
  const area = h("div");

  /** @param {Texts} values */
  async function start(values) {
    const { driver, ...options } = can("read") ? await settled(values) : values;
    const stopping = new AbortController();
    const active = AbortSignal.any([signal, stopping.signal]);
    const state = stateView(await cabinOf(options, can("read")), { sound: true });
    const media = await openCamera(active);
    const camera = cameraView(media);
    /** @type {string | undefined} */
    let recording;
    /** @param {Api.Message} message */
    const onMessage = (message) => {
      if (message.type !== "state") return;
      recording = message.recording_id;
      state.show(message);
      camera.show(message);
    };
    const stop = () => {
      stopping.abort();
      if (recording && can("read")) location.hash = href("recordings", recording);
      else fill(area, setup);
    };
    beep(500); // a browser allows sound only if it begins with a click
    state.idle("Connecting…");
    publish({ media, driver, options, signal: active, onMessage, onProblem: state.idle });
    const button = h("button.btn.btn-primary.mt-3", { onclick: stop }, "Stop");
    fill(area, halves(card(null, camera, button), card(null, state)));
    button.focus();
  }

  const setup = card(
    null,
    h(
      "p",
      "Face this device's camera as if it were the road. " +
        "The stream is kept as a recording of this driver, without its video.",
    ),
    form("Start the camera", cameraFields(id || "webcam", can("read")), start),
  );
  return [
    heading("Live", {
      below: "This device's camera, with alerts as in the car",
      tools: can("calibrate") && link("Calibrate", "#/calibrate"),
    }),
    fill(area, setup),
  ];
}
