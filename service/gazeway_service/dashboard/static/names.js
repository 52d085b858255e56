// Drivers are shown by name, wherever they have one.

import { hrefInPeriod } from "./address.js";
import { all, get } from "./api.js";
import { fill, h } from "./dom.js";

const MOST = 100; // ids in one request

/** Gives each item that has a `driver_id` its `driver_name`, which is the id where there is none. */
export async function named(items) {
  const ids = [...new Set(items.map((item) => item.driver_id).filter(Boolean))],
    names = new Map();
  for (let first = 0; first < ids.length; first += MOST) {
    for (const { id, name } of (
      await get("driver-names", { driver_id: ids.slice(first, first + MOST) })
    ).items)
      names.set(id, name);
  }
  return items.map((item) => ({
    ...item,
    driver_name: names.get(item.driver_id) ?? item.driver_id,
  }));
}

export async function getNamed(url, values) {
  const page = await get(url, values);
  return { ...page, items: await named(page.items) };
}

export async function oneNamed(url) {
  return (await named([await get(url)]))[0];
}

export function driverLink({ driver_id: id, driver_name: name }) {
  return id == null
    ? h("span", "Unassigned")
    : h("a", { href: hrefInPeriod("drivers", id) }, name ?? id);
}

export function vehicleLink(id) {
  return h("a", { href: hrefInPeriod("vehicles", id) }, id);
}

export function whoAndWhere(item) {
  return [driverLink(item), item.vehicle_id && [" in ", vehicleLink(item.vehicle_id)]];
}

/** A field for a driver's or a vehicle's id. Those that exist are offered once it has the focus. */
export function idInput(kind, properties, mayRead = true) {
  const list = `${kind}-ids`;
  const onfocus = async () => {
    const options =
      document.getElementById(list) ?? document.body.appendChild(h("datalist", { id: list }));
    const known = await (kind === "driver"
      ? all("driver-names", { limit: 10_000 })
      : get("vehicles", { limit: 1000 }).then((page) => page.items)
    ).catch(() => []);
    fill(
      options,
      known.map(({ id, name }) => h("option", { value: id }, name)),
    );
  };
  return h("input", {
    maxlength: 128,
    pattern: "[^\\/]+",
    title: "An id has no slash.",
    autocomplete: "off",
    ...(mayRead && { list, onfocus }),
    ...properties,
  });
}
