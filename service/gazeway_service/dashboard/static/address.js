// The address after the #, which names all that a view shows: `#/view/id?name=value`.

import { query } from "./api.js";

/**
 * The period and group that were last picked. The menu carries them from view to view.
 * @type {Partial<Texts>}
 */
export const picked = {};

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

/**
 * To a driver or a vehicle, over the period that is shown here.
 * @param {string} name
 * @param {string} [id]
 */
export function hrefInPeriod(name, id) {
  const { from, to } = { ...picked, ...address().params };
  return href(name, id, { from, to });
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
