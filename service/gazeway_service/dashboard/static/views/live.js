import { events, get, path, query } from "../api.js";
import { fill, h, pause } from "../dom.js";
import { beep, cameraView, stateView } from "../monitor.js";
import { cameraFields, card, driverLink, form, heading, loaded } from "../parts.js";
import { openCamera, publish } from "../publisher.js";

const STALE = 2500;

/** The seat that a stream will get, and its cabin. */
export async function cabinOf({ seat, vehicle_id: vehicle }) {
  const known = !seat && vehicle && await get(path`vehicles/${vehicle}`).catch(() => null);
  const side = seat || known?.seat || "left";
  return [await get(`zones/layout${query({ seat: side })}`), side];
}

export function publishing({ signal, id }) {
  const area = h("div");

  async function start({ driver, ...options }) {
    const stopping = new AbortController(), active = AbortSignal.any([signal, stopping.signal]);
    const state = stateView(...await cabinOf(options), { sound: true });
    const media = await openCamera(active), camera = cameraView(media);
    let recording;
    const onMessage = (message) => {
      if (message.type !== "state") return;
      recording = message.recording_id;
      state.show(message);
      camera.show(message);
    };
    const stop = () => {
      stopping.abort();
      if (recording) location.hash = path`#/recordings/${recording}`;
      else fill(area, setup);
    };
    beep(500); // a browser allows sound only if it begins with a click
    state.idle("Connecting…");
    publish({ media, driver, options, signal: active, onMessage, onProblem: state.idle });
    const button = h("button.btn.btn-primary.mt-3", { onclick: stop }, "Stop");
    fill(area, h("div.row.gx-3", h("div.col-lg-6", card(null, camera, button)), h("div.col-lg-6", card(null, state))));
    button.focus();
  }

  const setup = card(null,
    h("p", "Face this device's camera as if it were the road. The stream is kept as a recording of this driver, without its video."),
    form("Start the camera", cameraFields(id ?? "webcam"), start));
  return [heading("Live", h("a.btn.btn-outline-primary", { href: "#/calibrate" }, "Calibrate")), fill(area, setup)];
}

export function watching({ signal, id }) {
  async function follow(state) {
    let stale;
    const quiet = () => state.idle("This driver is not streaming.");
    while (!signal.aborted) {
      try {
        stale = setTimeout(quiet, 1000);
        for await (const message of events(path`drivers/${id}/watch`, signal)) {
          if (message.type !== "state") continue;
          clearTimeout(stale);
          stale = setTimeout(quiet, STALE);
          state.show(message);
        }
      } catch {
        // Said below, as for a connection that ends without an error.
      }
      clearTimeout(stale);
      state.idle("The server cannot be reached. Trying again…");
      await pause(2000);
    }
  }

  const load = async () => cabinOf((await get(path`drivers/${id}/recordings?limit=1`)).items[0] ?? {});
  return [heading("Watching"), h("p", "Driver ", driverLink(id)), h("div.col-lg-8", card(null, loaded(signal, load, (cabin) => {
    const state = stateView(...cabin, { sound: false });
    state.idle("Connecting…");
    follow(state);
    return state;
  })))];
}
