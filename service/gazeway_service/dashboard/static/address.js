// The address after the #, which names all that a view shows: `#/view/id?name=value`.

import { query } from "./api.js";

/** The period and group that were last picked. The menu carries them from view to view. */
export const picked = {};

export function address() {
  const [, place, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const [name, id] = place.split("/");
  return { name, id: id && decoded(id), params: Object.fromEntries(new URLSearchParams(search)) };
}

export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function href(name, id, params) {
  return `#/${name}${id == null ? "" : `/${encodeURIComponent(id)}`}${query(params)}`;
}

/** To a driver or a vehicle, over the period that is shown here. */
export function hrefInPeriod(name, id) {
  const { from, to } = { ...picked, ...address().params };
  return href(name, id, { from, to });
}

export function changed(params) {
  const now = address();
  return href(now.name, now.id, { ...now.params, cursor: null, ...params });
}

/** For a view that already shows it. */
export function note(target) {
  history.replaceState(null, "", target);
}

export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
