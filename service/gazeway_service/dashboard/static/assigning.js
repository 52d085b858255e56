// The dialog that says who drove a vehicle when.

import { path, send } from "./api.js";
import { meant } from "./choosing.js";
import { h } from "./dom.js";
import { dialog, field, grid } from "./forms.js";
import { idInput } from "./names.js";
import { hint } from "./parts.js";
import { instant, wallClock, zone } from "./time.js";

/**
 * Corrects `given` if it has an `id`, and else stores a new one that starts from it. Resolves to
 * whether it did.
 * @param {string} title
 * @param {Partial<Api.Assignment>} [given]
 */
export function assign(title, given = {}) {
  /**
   * @param {"from" | "to"} name
   * @param {boolean} required
   */
  const time = (name, required) =>
    h("input", {
      name,
      type: "datetime-local",
      step: 1,
      required,
      value: given[name] && wallClock(given[name]),
    });
  const times = { from: time("from", true), to: time("to", false) };
  const shown = { from: times.from.value, to: times.to.value };
  /** @param {"from" | "to"} name */
  const edge = (name) => {
    const { value } = times[name];
    // A time that was left alone keeps its fraction of a second, so that it meets its neighbour.
    const time = value === shown[name] ? given[name] : value && instant(value);
    return time || undefined;
  };
  const content = [
    grid(
      field(
        "Driver id",
        idInput("driver", { name: "driver_id", required: true, value: given.driver_id }),
      ),
      field(
        "Vehicle id",
        idInput("vehicle", { name: "vehicle_id", required: true, value: given.vehicle_id }),
      ),
      field("From", times.from),
      field("To (empty while it lasts)", times.to),
    ),
    field(
      "Reference (optional)",
      h("input", { name: "reference", maxlength: 200, value: given.reference }),
    ),
    h("div.mb-3", hint(`Times are in the zone ${zone}. The scores follow within seconds.`)),
  ];
  return dialog(title, "Save", content, async (values) => {
    const body = {
      driver_id: await meant("driver", values.driver_id),
      vehicle_id: await meant("vehicle", values.vehicle_id),
      reference: values.reference.trim() || null,
      from: edge("from"),
      to: edge("to") ?? null,
    };
    return given.id
      ? send("PATCH", path("assignments/{assignment_id}", given.id), body)
      : send("POST", "assignments", body);
  });
}
