// Drivers are shown by name, wherever they have one.

import { hrefInPeriod } from "./address.js";
import { all, get } from "./api.js";
import { fill, h } from "./dom.js";
import { NONE } from "./format.js";

const MOST = 100; // ids in one request

/**
 * Gives each item that has a `driver_id` its `driver_name`, which is the id where there is none.
 * @template {{driver_id: string | null}} Item
 * @param {Item[]} items
 * @returns {Promise<Named<Item>[]>}
 */
export async function named(items) {
  const ids = [...new Set(items.map((item) => item.driver_id).filter(Boolean))];
  /** @type {Map<string | null, string | null>} */
  const names = new Map();
  for (let first = 0; first < ids.length; first += MOST) {
    const page = await get("driver-names", { driver_id: ids.slice(first, first + MOST) });
    for (const { id, name } of page.items) names.set(id, name);
  }
  return items.map((item) => ({
    ...item,
    driver_name: names.get(item.driver_id) ?? item.driver_id ?? "",
  }));
}

/**
 * @template {"events" | "recordings" | "assignments" | "live"} Url
 * @param {Url} url
 * @param {Api.Query<"GET", Url>} values
 */
export async function getNamed(url, values) {
  const page = /** @type {Api.Page<Api.Item<Url> & {driver_id: string | null}>} */ (
    await get(url, values)
  );
  return { ...page, items: await named(page.items) };
}

/**
 * @template {{driver_id: string | null}} Item
 * @param {Item} item
 */
export async function oneNamed(item) {
  return (await named([item]))[0];
}

/** @param {{driver_id: string | null, driver_name?: string | null}} item */
export function driverLink({ driver_id: id, driver_name: name }) {
  return id == null
    ? h("span", "Unassigned")
    : h("a", { href: hrefInPeriod("drivers", id) }, name ?? id);
}

/** @param {string | null} id */
export function vehicleLink(id) {
  return id ? h("a", { href: hrefInPeriod("vehicles", id) }, id) : NONE;
}

/**
 * @param {{driver_id: string | null, driver_name?: string | null, vehicle_id: string | null}}
 *   item
 */
export function whoAndWhere(item) {
  return [driverLink(item), item.vehicle_id && [" in ", vehicleLink(item.vehicle_id)]];
}

/**
 * With the retired.
 * @param {string} kind
 * @returns {Promise<{id: string, name?: string | null}[]>}
 */
export function everyOne(kind) {
  if (kind === "driver") return all("driver-names", { limit: 10_000 });
  return kind === "group" ? all("groups") : all("vehicles", { retired: [true, false] });
}

/**
 * A field for a driver's or a vehicle's id. Those that exist are offered once it has the focus.
 * @param {string} kind
 * @param {Properties} properties
 * @param {boolean} [mayRead]
 */
export function idInput(kind, properties, mayRead = true) {
  const list = `${kind}-ids`;
  const onfocus = async () => {
    const options =
      document.getElementById(list) ?? document.body.appendChild(h("datalist", { id: list }));
    const known = await everyOne(kind).catch(() => []);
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
