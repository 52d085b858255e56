// The dialog that corrects a recording's time, vehicle, driver or seat.

import { all, get, path, send } from "./api.js";
import { meant } from "./choosing.js";
import { h } from "./dom.js";
import { action, check, dialog, field, grid, select } from "./forms.js";
import { idInput } from "./names.js";
import { hint, line, list, small } from "./parts.js";
import { refreshAll } from "./region.js";
import { SEATS } from "./rezoning.js";
import { instants, wallClock, zone } from "./time.js";

/**
 * What each source said of its start, as a clock in `timeZone` would show it.
 * @param {Api.Claims} claims
 * @param {string} timeZone
 */
function sources({ corrected, given, gps, tag, name }, timeZone) {
  /** @param {number | null | undefined} seconds */
  const absolute = (seconds) => seconds && wallClock(1000 * seconds, timeZone);
  /** @param {Api.Clock | null | undefined} clock */
  const read = (clock) => clock && wallClock(1000 * clock.reading, clock.is_utc ? timeZone : "UTC");
  const said = {
    "A correction": absolute(corrected),
    "Its sender": absolute(given),
    "Its GPS": absolute(gps),
    "Its file's tag": read(tag),
    "Its file's name": read(name),
  };
  return Object.entries(said).flatMap(([source, wall]) => (wall ? [{ source, wall }] : []));
}

/**
 * `read` gives the new start, null to take a correction back, or undefined for no change.
 * @param {Api.Recording} item
 */
function startFields(item) {
  const timeZone = item.time_zone ?? zone;
  // One with no sure time starts empty, so that nobody confirms a guess by leaving it alone.
  const before = item.dated && item.started_at ? wallClock(item.started_at, timeZone) : "";
  const input = h("input", { name: "started_at", type: "datetime-local", step: 1, value: before });
  const shown = input.value;
  const pass = select("pass", {
    "": "Choose one",
    first: "The first time",
    second: "The second time",
  });
  const twice = field("The clocks showed that twice, as they were put back", pass);
  const moments = () => (input.value ? instants(input.value, timeZone) : []);
  input.onchange = () => {
    pass.required = moments().length > 1 && input.value !== shown;
    twice.hidden = moments().length < 2;
  };
  twice.hidden = moments().length < 2;
  /** @param {string} wall */
  const use = (wall) => {
    input.value = wall;
    for (const type of ["change", "input"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  };
  const offers = sources(item.claims, timeZone).map(({ source, wall }) =>
    line(
      small(`${source} says ${wall.replace("T", " ")}`),
      action("Use", () => use(wall), "btn-quiet.btn-sm", source.toLowerCase()),
    ),
  );
  /** @param {Texts} values */
  const read = (values) => {
    if (values.uncorrected) return null;
    if (!input.value || (input.value === shown && !pass.value)) return undefined;
    const [first, second = first] = moments();
    if (!first) throw new Error("The clocks skipped that time, as they were put forward.");
    return pass.value === "second" ? second : first;
  };
  const content = [
    field(`Start, in the zone ${timeZone}`, input),
    twice,
    offers.length > 0 && h("div.mb-2", list(offers)),
    item.claims.corrected != null && check("Take the correction of its time back", "uncorrected"),
  ];
  return { content, read };
}

/**
 * Only what was changed is sent, so that the rest still follows its source or its assignments.
 * @param {string} id
 */
export async function correctRecording(id) {
  const url = path("recordings/{recording_id}", id);
  const [item, stints] = await Promise.all([
    get(url),
    all(path("recordings/{recording_id}/stints", id)),
  ]);
  const named = stints.some((stint) => stint.assignment_id) ? null : item.driver_id;
  const start = startFields(item);
  const content = [
    h("input", { type: "hidden", name: "id", value: id }), // keeps drafts apart
    start.content,
    grid(
      field("Vehicle id", idInput("vehicle", { name: "vehicle_id", value: item.vehicle_id })),
      field(
        "Driver id",
        idInput("driver", { name: "driver_id", value: named }),
        "Empty leaves it to the vehicle's shifts and rentals.",
      ),
      field(
        "Driver's seat",
        select("seat", { "": `As it was read: ${item.seat}`, ...SEATS }),
        "If another face sits there, it counts for nobody until it is sent again.",
      ),
    ),
    h("div.mb-3", hint("Its events move with it and keep their verdicts. Nothing is deleted.")),
  ];
  /**
   * @param {"driver" | "vehicle"} kind
   * @param {string} typed
   * @param {string | null} old
   */
  const changed = async (kind, typed, old) => {
    const now = typed.trim() || null;
    return now === old ? undefined : now && meant(kind, now);
  };
  /** @param {Texts} values */
  const save = async (values) => {
    const change = {
      started_at: start.read(values),
      vehicle_id: await changed("vehicle", values.vehicle_id, item.vehicle_id),
      driver_id: await changed("driver", values.driver_id, named),
      seat: values.seat || undefined,
    };
    if (Object.values(change).every((value) => value === undefined))
      throw new Error("Give a new start, vehicle, driver or seat.");
    await send("PATCH", url, change);
  };
  if (await dialog(`Correct ${item.file_name ?? "the recording"}`, "Save", content, save))
    await refreshAll();
}
