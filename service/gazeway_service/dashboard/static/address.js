// The address after the #, which names all that a view shows: `#/view/id?name=value`.

import { query } from "./api.js";
import { keep, recall } from "./drafts.js";

export function address() {
  const [, place, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/) ?? [];
  const [name, id = ""] = place.split("/");
  return { name, id: decoded(id), params: Object.fromEntries(new URLSearchParams(search)) };
}

/** @param {string} text */
export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * @param {string} name
 * @param {string | null} [id]
 * @param {Record<string, Api.Value>} [params]
 */
export function href(name, id, params) {
  return `#/${name}${id ? `/${encodeURIComponent(id)}` : ""}${query(params)}`;
}

/** The period and group that were last shown. Links carry them from view to view. */
export function carried() {
  return recall("filters", /** @type {Partial<Texts>} */ ({}));
}

/** @param {Partial<Texts>} filters */
export function carry(filters) {
  keep("filters", { ...carried(), ...filters });
}

/**
 * To a driver or a vehicle, over the period that is shown here.
 * @param {string} name
 * @param {string} id
 */
export function hrefInPeriod(name, id) {
  const { from, to } = { ...carried(), ...address().params };
  return href(name, id, { from, to });
}

/**
 * Back to a list, as it was last filtered.
 * @param {string} name
 */
export function hrefCarrying(name) {
  return href(name, null, carried());
}

/** @param {Record<string, Api.Value>} params */
export function changed(params) {
  const now = address();
  return href(now.name, now.id, { ...now.params, cursor: null, ...params });
}

/**
 * For a view that already shows it.
 * @param {string} target
 */
export function note(target) {
  history.replaceState(null, "", target);
}

export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
