// Another device's stream or agent, by its driver or with `?vehicle=`.

import { events, get, path } from "../api.js";
import { h, pause } from "../dom.js";
import { cabinOf, stateView } from "../monitor.js";
import { driverLink, named, vehicleLink } from "../names.js";
import { card, empty, heading } from "../parts.js";
import { loaded } from "../region.js";

// An agent reports every 20 s, and its state has no recording.
const STALE = 2500,
  AGENT_STALE = 30_000;

export default function watch({ signal, id, params: { vehicle } }) {
  if (!id && !vehicle)
    return [
      heading("Watching"),
      card(null, empty("eye", "Choose someone under Live now, on Today")),
    ];
  const base = id ? path`drivers/${id}` : path`vehicles/${vehicle}`;

  async function follow(state, first) {
    let stale;
    const quiet = () => state.idle(`This ${id ? "driver" : "vehicle"} is not streaming.`);
    const show = (message) => {
      clearTimeout(stale);
      stale = setTimeout(quiet, message ? (message.recording_id ? STALE : AGENT_STALE) : 1000);
      if (message) state.show(message);
    };
    for (let last = first; !signal.aborted; last = null) {
      let problem = { message: "The server ended the connection." };
      try {
        show(last);
        for await (const message of events(`${base}/watch`, signal))
          if (message.type === "state") show(message);
      } catch (error) {
        problem = error.status === undefined ? { message: "The connection was lost." } : error;
      }
      clearTimeout(stale);
      state.idle(problem.message + (problem.final ? "" : " Trying again…"));
      if (problem.final) return;
      await pause(2000);
    }
  }

  const load = async () => {
    const [recordings, { now }, [who]] = await Promise.all([
      get(`${base}/recordings`, { limit: 1 }),
      get(`${base}/distraction`),
      named([{ driver_id: id }]),
    ]);
    return [await cabinOf(recordings.items[0] ?? { vehicle_id: vehicle }), now, who];
  };
  return loaded(signal, load, ([cabin, now, who]) => {
    const state = stateView(...cabin, { sound: false });
    state.idle("Connecting…");
    follow(state, now);
    return [
      heading("Watching", { below: id ? driverLink(who) : vehicleLink(vehicle) }),
      h("div.col-xl-8", card(null, state)),
    ];
  });
}
