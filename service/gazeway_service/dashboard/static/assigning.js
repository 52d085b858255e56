// The dialog that says who drove a vehicle when.

import { path, send } from "./api.js";
import { h } from "./dom.js";
import { dialog, field, grid } from "./forms.js";
import { idInput } from "./names.js";
import { hint } from "./parts.js";
import { instant, wallClock, zone } from "./time.js";

/** Corrects `given` if it has an `id`, and else stores a new one that starts from it. Resolves to whether it did. */
export function assign(title, given = {}) {
  const time = (name, required) =>
    h("input", {
      name,
      type: "datetime-local",
      step: 1,
      required,
      value: given[name] && wallClock(given[name]),
    });
  const times = { from: time("from", true), to: time("to", false) },
    shown = { from: times.from.value, to: times.to.value };
  // A time that was left alone keeps its fraction of a second, so that it still meets its neighbour.
  const edge = (name) =>
    times[name].value === shown[name]
      ? (given[name] ?? null)
      : times[name].value
        ? instant(times[name].value)
        : null;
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
  return dialog(title, "Save", content, (values) =>
    send(given.id ? "PATCH" : "POST", given.id ? path`assignments/${given.id}` : "assignments", {
      ...values,
      reference: values.reference.trim() || null,
      from: edge("from"),
      to: edge("to"),
    }),
  );
}
