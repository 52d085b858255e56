// Who sees what: keys, groups, and a driver's own records.

import { all, get, path, send } from "../../api.js";
import { groupChoice, meant } from "../../choosing.js";
import { announce, h } from "../../dom.js";
import { count } from "../../format.js";
import { action, dialog, field, form, grid, select } from "../../forms.js";
import { idInput } from "../../names.js";
import { badge, line, list, secret, small } from "../../parts.js";
import { eraseDriver, exportDriver } from "../../privacy.js";
import { loaded, paged, refreshAll, SELDOM } from "../../region.js";
import { remover } from "../../removal.js";
import { instant, plusDays, when } from "../../time.js";

export const SCOPES = {
  read: "Read",
  review: "Read and review",
  publish: "Publish, for a vehicle",
  "publish read calibrate": "Calibrate a driver",
  assign: "Assign drivers, for a booking system",
  admin: "Everything",
};

/** @param {string} id */
async function hasVehicle(id) {
  return (await get("cameras", { vehicle_id: id, retired: [true, false] })).items.length > 0;
}

/**
 * A page of keys. One that is held to a vehicle which does not exist is `astray`.
 * @param {string} cursor
 */
async function getKeys(cursor) {
  const page = await get("keys", { limit: 10, cursor });
  const items = page.items.map(async (key) => ({
    ...key,
    astray: !!key.vehicle_id && !(await hasVehicle(key.vehicle_id)),
  }));
  return { ...page, items: await Promise.all(items) };
}

export function oneDriver() {
  const input = idInput("driver", { name: "driver", required: true });
  const erase = async () => {
    if (!input.reportValidity()) return "";
    const id = await meant("driver", input.value, "refused");
    const name = (await get("driver-names", { driver_id: id })).items.at(0)?.name;
    return (await eraseDriver(id, name)) && `${name ?? id} is erased.`;
  };
  return form(
    "Export the driver",
    grid(field("Driver id or name", input)),
    async ({ driver }) => exportDriver(await meant("driver", driver, "refused")),
    { look: "btn-quiet", beside: action("Erase the driver", erase) },
  );
}

/** @param {AbortSignal} signal */
export function groups(signal) {
  /**
   * @param {string} id
   * @param {string} name
   */
  const save = (id, name) =>
    send("PUT", path("groups/{group_id}", id.trim()), { name: name.trim() || null }).then(
      refreshAll,
    );
  /** @param {Texts} values */
  const add = async ({ group_id: typed, name }) => {
    const id = await meant("group", typed, "expected");
    const there = (await all("groups")).find((group) => group.id === id);
    if (there) throw new Error(`The group “${there.name ?? id}” has that id already.`);
    await save(id, name);
  };
  /** @param {Api.Group} group */
  const row = ({ id, name, drivers, vehicles }) => {
    const members = `${count(drivers, "driver")} and ${count(vehicles, "vehicle")}`;
    const rename = () =>
      dialog(
        `Rename ${name ?? id}`,
        "Save",
        field("Name", h("input", { name: "name", value: name, maxlength: 200 })),
        (values) => save(id, values.name),
      );
    return line(
      [h("strong", name ?? id), small(`Id ${id}, with ${members}`)],
      action("Rename", rename, "btn-quiet.btn-sm", name ?? id),
      remover(
        "Remove",
        `the group ${name ?? id}`,
        () => [
          `${members} leave it, and keep their records. `,
          "A key that is held to it no longer sees them.",
        ],
        () => send("DELETE", path("groups/{group_id}", id)),
      ),
    );
  };
  return [
    loaded(
      signal,
      () => all("groups"),
      (items) => (items.length ? list(items.map(row)) : small("No groups yet.")),
      SELDOM,
    ),
    h("h3", "A new group"),
    form(
      "Add a group",
      grid(
        field("Id of the new group", idInput("group", { name: "group_id", required: true }, false)),
        field("Its name (optional)", h("input", { name: "name", maxlength: 200 })),
      ),
      add,
      { look: "btn-quiet" },
    ),
  ];
}

/**
 * @param {AbortSignal} signal
 * @param {Api.Key} me
 */
export function keys(signal, me) {
  // Outside the form, where an edit would take it away.
  const made = h("p.mt-3.mb-0", { role: "status" });
  /** @param {Api.Key} key */
  const used = (key) => (key.last_used_at ? `Last used ${when(key.last_used_at)}` : "Never used");
  /** @param {Api.Key & {astray: boolean}} key */
  const row = (key) =>
    line(
      [
        h("strong.me-2", key.name),
        key.scopes.map((scope) => badge(scope)),
        (key.vehicle_id || key.groups) &&
          badge(`Only ${key.vehicle_id ?? key.groups?.join(", ")}`, "info"),
        key.astray && badge("No such vehicle yet", "warning"),
        small(used(key), key.expires_at && `. Expires ${when(key.expires_at)}`),
      ],
      key.id === me.id
        ? badge("In use here", "info")
        : remover(
            "Revoke",
            `the key ${key.name}`,
            () => `${used(key)}. Whatever uses it is locked out at once.`,
            () => send("DELETE", path("keys/{key_id}", key.id)),
          ),
    );
  const region = paged(signal, getKeys, (items) => list(items.map(row)), { every: SELDOM });
  let held = groupChoice("", []);
  const groupBoxes = loaded(
    signal,
    () => all("groups"),
    (items) => {
      held = groupChoice("Only for the groups (optional)", items, held.read());
      return held;
    },
    SELDOM,
  );
  const fields = grid(
    field("Name of the new key", h("input", { name: "name", required: true, maxlength: 200 })),
    field("It may", select("scopes", SCOPES)),
    field(
      "Last day (optional)",
      h("input", { name: "expires_at", type: "date", max: "2199-12-30" }),
    ),
    field("Only for the vehicle (optional)", idInput("vehicle", { name: "vehicle_id" })),
  );
  return [
    region,
    h("h3", "A new key"),
    form(
      "Make a key",
      [fields, groupBoxes],
      async ({ name, scopes, vehicle_id: typed, expires_at: last }) => {
        const vehicle = typed.trim() ? await meant("vehicle", typed) : null;
        // So that the API, which refuses what looks like a slip, knows that it is none.
        if (vehicle && !(await hasVehicle(vehicle)))
          await send("PUT", path("vehicles/{vehicle_id}", vehicle), {});
        const { key } = await send("POST", "keys", {
          name,
          scopes: scopes.split(" "),
          vehicle_id: vehicle,
          groups: held.read().length ? held.read() : null,
          expires_at: last ? instant(`${plusDays(last, 1)}T00:00`) : null,
        });
        await region.refresh();
        announce(made, secret("key", key));
      },
      { look: "btn-quiet" },
    ),
    made,
  ];
}
