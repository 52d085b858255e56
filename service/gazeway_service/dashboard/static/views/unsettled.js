// The recordings that need a person: all of them, and the first few for Today.

import { href } from "../address.js";
import { groupPicker } from "../filters.js";
import { getNamed } from "../names.js";
import { card, empty, heading, link } from "../parts.js";
import { loaded, paged, SOMETIMES, silent } from "../region.js";
import { unsettledList } from "../unsettled.js";

const TITLE = "Recordings to check";
const ABOUT = "Their time or their driver is not settled";

/** @param {Context} context */
export function unsettledCard({ signal, group, can }) {
  const load = () => getNamed("recordings", { unsettled: true, group, limit: 3 });
  const tools = link("See them all", href("recordings", null, { group }), "btn-quiet.btn-sm");
  return silent(
    loaded(
      signal,
      load,
      ({ items }) =>
        items.length > 0 && card({ title: TITLE, below: ABOUT, tools }, unsettledList(items, can)),
      SOMETIMES,
    ),
  );
}

/** @param {Context} context */
export default function unsettled(context) {
  const { signal, group, can } = context;
  const region = paged(
    signal,
    (cursor) => getNamed("recordings", { unsettled: true, group, limit: 25, cursor }),
    (items) => (items.length ? unsettledList(items, can) : empty("review", "Nothing to check")),
    { main: true },
  );
  return [
    heading(TITLE, {
      above: ["Today", href("", null, { group })],
      below: ABOUT,
      tools: groupPicker(context),
    }),
    card(null, region),
  ];
}
