// Another device's stream or agent, by its driver or with `?vehicle=`.

import { ApiError, events, get, isFinal, path, trouble } from "../api.js";
import { h, pause } from "../dom.js";
import { cabinOf, stateView } from "../monitor.js";
import { driverLink, named, vehicleLink } from "../names.js";
import { card, empty, heading } from "../parts.js";
import { loaded } from "../region.js";

// An agent reports every 20 s, and its state has no recording.
const STALE = 2500;
const AGENT_STALE = 30_000;

/** @param {Context} context */
export default function watch({ signal, id, params: { vehicle } }) {
  if (!id && !vehicle)
    return [
      heading("Watching"),
      card(null, empty("eye", "Choose someone under Live now, on Today")),
    ];
  const owner = id ? path("drivers/{driver_id}", id) : path("vehicles/{vehicle_id}", vehicle);

  /**
   * @param {ReturnType<typeof stateView>} state
   * @param {Api.State | null | undefined} first
   */
  async function follow(state, first) {
    /** @type {number | undefined} */
    let stale;
    const quiet = () => state.idle(`This ${id ? "driver" : "vehicle"} is not streaming.`);
    /** @param {Api.State | null | undefined} message */
    const show = (message) => {
      clearTimeout(stale);
      stale = setTimeout(quiet, message ? (message.recording_id ? STALE : AGENT_STALE) : 1000);
      if (message) state.show(message);
    };
    for (let last = first; !signal.aborted; last = null) {
      let problem = new Error("The server ended the connection.");
      try {
        show(last);
        for await (const message of events(`${owner}/watch`, signal))
          if (message.type === "state") show(message);
      } catch (error) {
        problem = error instanceof ApiError ? error : new Error("The connection was lost.");
      }
      clearTimeout(stale);
      state.idle(trouble(problem));
      if (isFinal(problem)) return;
      await pause(2000);
    }
  }

  const load = async () => {
    const [recordings, { now }, [who]] = await Promise.all([
      get(`${owner}/recordings`, { limit: 1 }),
      get(`${owner}/distraction`),
      named([{ driver_id: id }]),
    ]);
    return { cabin: await cabinOf(recordings.items[0] ?? { vehicle_id: vehicle }), now, who };
  };
  return loaded(signal, load, ({ cabin, now, who }) => {
    const state = stateView(cabin, { sound: false });
    state.idle("Connecting…");
    follow(state, now);
    return [
      heading("Watching", { below: id ? driverLink(who) : vehicleLink(vehicle) }),
      h("div.watched", card(null, state)),
    ];
  });
}
